#include "json_fault.h"

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// The cause, where the text at the fault shows it.
std::string_view slip_at(std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
    return "JSON does not allow comments";
  }
  if (rest.starts_with("```")) return "a Markdown code fence was pasted with the JSON";
  if (rest.starts_with("“") || rest.starts_with("”") || rest.starts_with("‘")) {
    return "a curly quote stands where JSON needs a straight one (\")";
  }
  if (rest.starts_with('\'')) return "JSON strings need double quotes, not single ones";
  if (rest.starts_with("\u00A0")) return "a no-break space stands where JSON needs a plain one";
  if (rest.starts_with("\xE2\x80\x8B")) return "there is an invisible zero-width space";
  if (rest.starts_with('\0')) return "there is a NUL byte";
  return {};
}

std::string cause_in(std::string_view report, std::string_view rest) {
  if (has(report, "UTF-8")) return "the text is not UTF-8; save the file as UTF-8";
  if (has(report, "missing closing quote") || has(report, "(LF)") || has(report, "(CR)")) {
    return "a string is not closed before the end of its line";
  }
  if (has(report, "unexpected end of input")) return "the text ends before its brackets are closed";
  if (has(report, "expected end of input")) return "there is more text after the JSON";
  if (has(report, "invalid string")) {
    return std::string(before(after(report, "invalid string: "), "; last read"));
  }
  const bool wants_close = has(report, "expected ']'") || has(report, "expected '}'");
  if (wants_close && rest.find_first_of("\"{[") == 0) return "a comma is missing before this";
  if (has(report, "object key")) return "expected a key in double quotes";
  if (has(report, "expected ':'")) return "expected a colon after the key";
  if (wants_close) return "expected a comma or " + std::string(after_last(report, ' '));
  return "expected a value: a string in double quotes, a number, a list or an object";
}

}  // namespace

SyntaxError json_fault(const Source& source, size_t offset, std::string_view report) {
  const std::string_view text = source.text();
  if (trim(text.substr(source.start())).empty()) return {source.span(0, 0), "the file is empty"};
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      text.substr(0, 2).find('\0') != std::string_view::npos) {
    return {source.span(0, 0), "the file is UTF-16; save it as UTF-8"};
  }
  const std::string_view rest = text.substr(offset);
  const Span here = source.span(offset, offset + (rest.empty() ? 0 : unit_size(rest)));
  if (const std::string_view slip = slip_at(rest); !slip.empty()) return {here, std::string(slip)};
  const size_t previous = text.substr(0, offset).find_last_not_of(" \t\r\n");
  if (rest.find_first_of("]}") == 0 && previous != std::string_view::npos &&
      text[previous] == ',') {
    return {source.span(previous, previous + 1), "JSON does not allow a trailing comma"};
  }
  return {here, cause_in(report, rest)};
}

}  // namespace rolecall
