// Searches JSON and YAML text for template tags (`{{ }}`, `{% %}` and `%{ }`) without parsing it,
// tracking just enough syntax to know whether a tag is inside a string.

#include "templating.h"

#include <re2/re2.h>

#include <array>

#include "detect_format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

struct Delimiters {
  std::string_view open;
  std::string_view close;
};

constexpr auto kTagDelimiters =
    std::to_array<Delimiters>({{"{{", "}}"}, {"{%", "%}"}, {"%{", "}"}});

bool starts_with_tag(std::string_view text) {
  // CloudFormation resolves `{{resolve:...}}` after it has parsed the template.
  if (text.size() < 3 || text.starts_with("{{resolve:")) return false;
  // `{{` before a quote or a line end is a mistyped JSON brace, not a tag.
  return !std::string_view("\"\r\n").contains(text.substr(2, 1)) &&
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

/// A multi-line YAML string that an earlier line started and that has not ended yet.
struct OpenString {
  size_t block_indent = SIZE_MAX;  // a block scalar holds the lines indented beyond this
  char quote = 0;                  // a quoted string runs until this character

  /// The string that `value` starts, if any. `value` is the rest of a line after its dashes and
  /// key, and `indent` is the key's column.
  static OpenString after_value(std::string_view value, size_t indent) {
    while (value.starts_with('!') || value.starts_with('&')) value = trim(after(value, " "));
    if (value.starts_with('|') || value.starts_with('>')) return {.block_indent = indent};
    const bool is_quoted = value.starts_with('"') || value.starts_with('\'');
    return is_quoted && count_of(value, value[0]) == 1 ? OpenString{.quote = value[0]}
                                                       : OpenString();
  }
};

bool has_tag_between_yaml_values(std::string_view text) {
  static const LazyRE2 kDashesAndKey = {
      R"(([ \t]*(?:- +)*)((?:"[^"]*"|'[^']*'|[^\s"'#\[{%][^#{]*?): +)?)", RE2::Latin1};
  OpenString open;
  for (const std::string_view line : split(text, '\n')) {
    const size_t indent = line.find_first_not_of(" \t\r");
    if (indent == std::string_view::npos || indent > open.block_indent) continue;
    if (open.quote != 0) {
      if (line.contains({&open.quote, 1})) open = {};
      continue;
    }
    re2::StringPiece rest(line.data(), line.size());
    re2::StringPiece dashes;
    re2::StringPiece key;
    RE2::Consume(&rest, *kDashesAndKey, &dashes, &key);
    const std::string_view value(rest.data(), rest.size());
    if (starts_with_tag(value.substr(std::min(value.find_first_not_of("[ "), value.size()))))
      return true;
    open = OpenString::after_value(value, key.empty() ? indent : dashes.size());
  }
  return false;
}

}  // namespace

bool has_tag_between_json_values(std::string_view text) {
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (!in_string && (c == '{' || c == '%') && starts_with_tag(text.substr(at))) return true;
    in_string = c != '\n' && in_string != (c == '"');
    if (c == '\\') ++at;
  }
  return false;
}

bool needs_rendering(const Source& source, Span error) {
  const std::string_view text = source.text().substr(source.start());
  return is_inside_tag(source.text(), error.begin) ||
         (is_read_as_json(source) ? has_tag_between_json_values(text)
                                  : has_tag_between_yaml_values(text));
}

}  // namespace rolecall
