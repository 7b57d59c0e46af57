// Scans lines of text rather than a syntax tree, and finds the end of a block by its indentation,
// so the same code serves YAML and HCL.

#include "comments.h"

#include "rolecall/project/config.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

using Lines = std::vector<std::string_view>;

bool is_code(std::string_view line) {
  line = trim(line);
  return !line.empty() && !line.starts_with('#') && !line.starts_with("//");
}

size_t block_end(const Lines& lines, size_t start) {
  const auto depth = [&](size_t index) { return lines[index].find_first_not_of(" \t"); };
  const bool is_item = trim(lines[start]).starts_with('-');
  size_t last = start;
  for (size_t next = start + 1; next < lines.size(); ++next) {
    if (!is_code(lines[next])) continue;
    // YAML allows a list's items at the same indentation as its key.
    const bool level_item =
        depth(next) == depth(start) && !is_item && trim(lines[next]).starts_with("- ");
    if (depth(next) <= depth(start) && !level_item) break;
    last = next;
  }
  return last;
}

/// The code before the comment whose "rolecall:" starts at `at`. Returns nothing if that text does
/// not start a comment, or is inside a string.
std::optional<std::string_view> code_before(std::string_view line, size_t at) {
  std::string_view code = trim(line.substr(0, at));
  if (!code.ends_with('#') && !code.ends_with("//")) return std::nullopt;
  code.remove_suffix(code.ends_with('#') ? 1 : 2);
  return !is_code(code) || std::ranges::count(code, '"') % 2 == 0 ? std::optional(code)
                                                                  : std::nullopt;
}

}  // namespace

std::vector<InlineIgnore> inline_ignores(const Source& source) {
  std::vector<InlineIgnore> ignores;
  const std::string_view text = source.text();
  if (looks_like_json(text) || !text.contains("rolecall:")) return ignores;
  const Lines lines = split(text.substr(source.start()), '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view directive = trim(after(lines[i], "rolecall:"));
    const auto code = directive.starts_with("ignore")
                          ? code_before(lines[i], lines[i].find("rolecall:"))
                          : std::nullopt;
    if (!code) continue;
    const auto span_of = [&](std::string_view part) {
      const auto begin = static_cast<size_t>(part.data() - text.data());
      return source.span(begin, begin + part.size());
    };
    if (!directive.starts_with("ignore[") || !directive.contains(']'))
      throw error_at(span_of(directive), "expected \"rolecall: ignore[RULE] reason\"");
    size_t target = i;
    while (!is_code(*code) && target + 1 < lines.size() && !is_code(lines[target])) ++target;
    for (const std::string_view name : split(before(after(directive, "["), "]"), ',')) {
      const Span span = span_of(trim(name).empty() ? directive : trim(name));
      const Rule& rule = rule_at(trim(name), span);
      Finding unused("unused-ignore", span,
                     format_text("this comment ignores {}, which is not reported here", rule.id));
      unused.advise("remove it").span = {};
      ignores.push_back({&rule, static_cast<uint32_t>(target + 1),
                         static_cast<uint32_t>(block_end(lines, target) + 1), std::move(unused)});
    }
  }
  return ignores;
}

}  // namespace rolecall
