// Builds the list of rules on first use, from the front matter of the Markdown pages that are
// embedded in the binary.

#include "rolecall/finding/rule.h"

#include <array>

#include "rolecall/text/embedded.h"
#include "rolecall/text/error.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr std::array<std::string_view, 3> kSeverities = {"note", "warning", "error"};

Rule read_page(std::string_view text) {
  const std::string_view header = before(text, "\n---\n");
  const auto field = [&](std::string_view name) { return before(after(header, name), "\n"); };
  return {.id = field("\nid: "),
          .category = field("\ncategory: "),
          .severity = severity_named(field("\nseverity: ")).value_or(Severity::Warning),
          .security_severity = field("\nsecurity-severity: "),
          .summary = field("\nsummary: "),
          .page = trim(after(text, "\n---\n"))};
}

}  // namespace

std::string_view name_of(Severity severity) { return kSeverities[static_cast<size_t>(severity)]; }

std::optional<Severity> severity_named(std::string_view name) {
  const auto* found = std::ranges::find(kSeverities, name);
  if (found == kSeverities.end()) return std::nullopt;
  return static_cast<Severity>(found - kSeverities.begin());
}

std::span<const Rule> all_rules() {
  static const std::vector<Rule> rules = [] {
    std::vector<Rule> read;
    for (const EmbeddedFile& file : kEmbeddedFiles) {
      if (file.path.starts_with("checks/")) read.push_back(read_page(file.text));
    }
    std::ranges::sort(read, {}, &Rule::id);
    return read;
  }();
  return rules;
}

const Rule& rule_named(std::string_view id) {
  const auto found = std::ranges::lower_bound(all_rules(), id, {}, &Rule::id);
  if (found != all_rules().end() && found->id == id) return *found;
  std::vector<std::string_view> ids;
  for (const Rule& rule : all_rules()) ids.push_back(rule.id);
  throw Error(format_text("unknown rule \"{}\"{}", id, suggestion(id, ids)));
}

}  // namespace rolecall
