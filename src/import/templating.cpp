#include "templating.h"

#include <re2/re2.h>

#include <array>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

struct Delimiters {
  std::string_view open;
  std::string_view close;
};

constexpr auto kTagDelimiters =
    std::to_array<Delimiters>({{"{{", "}}"}, {"{%", "%}"}, {"%{", "}"}});

/// CloudFormation resolves `{{resolve:...}}` after it has parsed the template.
bool starts_with_tag(std::string_view text) {
  return !text.starts_with("{{resolve:") &&
         std::ranges::any_of(kTagDelimiters,
                             [&](const Delimiters& tag) { return text.starts_with(tag.open); });
}

bool is_inside_tag(std::string_view text, size_t offset) {
  const size_t line_start = text.substr(0, offset).rfind('\n') + 1;
  const std::string_view line = before(text.substr(line_start), "\n");
  offset -= line_start;
  return std::ranges::any_of(kTagDelimiters, [&](const Delimiters& tag) {
    const size_t open = line.rfind(tag.open, offset);
    if (open == std::string_view::npos || !starts_with_tag(line.substr(open))) return false;
    const size_t close = line.find(tag.close, open + tag.open.size());
    return close != std::string_view::npos && offset < close + tag.close.size();
  });
}

/// Goes by lines, and passes over YAML's block scalars, which are strings.
bool has_bare_tag(std::string_view text) {
  // A line's dashes and key, and the rest of it.
  static const LazyRE2 kLine = {
      R"(([ \t]*(?:- +)*)((?:"[^"]*"|[\w./-]+) *: +)?[\[\]{},\s]*?((?:\{\{|\{%|%\{|[^\[\]{},\s]).*))",
      RE2::Latin1};
  size_t block_indent = SIZE_MAX;  // lines that are indented further belong to a block scalar
  for (const std::string_view line : split(text, '\n')) {
    const size_t indent = line.find_first_not_of(" \t\r");
    if (indent == std::string_view::npos || indent > block_indent) continue;
    block_indent = SIZE_MAX;
    std::string lead;
    std::string key;
    std::string value;
    if (line.find_first_of("{|>") == std::string_view::npos ||
        !RE2::FullMatch({line.data(), line.size()}, *kLine, &lead, &key, &value))
      continue;
    if (starts_with_tag(value)) return true;
    const std::string_view scalar =
        trim(value.starts_with('!') ? after(value, " ") : std::string_view(value));
    if (scalar.starts_with('|') || scalar.starts_with('>'))
      block_indent = key.empty() ? indent : lead.size();
  }
  return false;
}

}  // namespace

bool needs_rendering(const Source& source, Span error) {
  return is_inside_tag(source.text(), error.begin) ||
         has_bare_tag(source.text().substr(source.start()));
}

}  // namespace rolecall
