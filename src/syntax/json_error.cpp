// Picks a likely cause, such as a trailing comma or a comment, from nlohmann's error message and
// the text at which it stopped.

#include "json_error.h"

#include "rolecall/text/strings.h"
#include "syntax_hints.h"

namespace rolecall {
namespace {

std::string cause_in(std::string_view report, std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#'))
    return "JSON does not allow comments";
  if (rest.starts_with('\'')) return "JSON strings need double quotes, not single ones";
  if (report.contains("UTF-8")) return "the text is not UTF-8; save the file as UTF-8";
  if (report.contains("missing closing quote") || report.contains("(LF)") ||
      report.contains("(CR)")) {
    return "a string is not closed before the end of its line";
  }
  if (report.contains("unexpected end of input"))
    return "the text ends before its brackets are closed";
  if (report.contains("expected end of input")) return "there is more text after the JSON";
  if (report.contains("invalid string")) {
    return std::string(before(after(report, "invalid string: "), "; last read"));
  }
  const bool wants_close = report.contains("expected ']'") || report.contains("expected '}'");
  if (wants_close && rest.find_first_of("\"{[") == 0) return "a comma is missing before this";
  if (report.contains("object key")) return "expected a key in double quotes";
  if (report.contains("expected ':'")) return "expected a colon after the key";
  if (wants_close) return "expected a comma or " + std::string(after_last(report, ' '));
  return "expected a value: a string in double quotes, a number, a list or an object";
}

}  // namespace

SyntaxError json_error(const Source& source, size_t offset, std::string_view report) {
  const std::string_view text = source.text();
  if (trim(text.substr(source.start())).empty()) return {source.span(0, 0), "the file is empty"};
  const std::string_view rest = text.substr(offset);
  const size_t previous = text.substr(0, offset).find_last_not_of(" \t\r\n");
  if (rest.find_first_of("]}") == 0 && previous != std::string_view::npos &&
      text[previous] == ',') {
    return {source.span(previous, previous + 1), "JSON does not allow a trailing comma"};
  }
  return syntax_error_at(source, offset, "JSON", cause_in(report, rest));
}

}  // namespace rolecall
