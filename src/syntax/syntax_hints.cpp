// Recognizes common accidents behind a syntax error: Markdown fences, curly quotes, invisible
// characters, wrong encodings and merge conflicts.

#include "syntax_hints.h"

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr size_t kMostValues = 10'000'000;

std::string hint_at(std::string_view rest, std::string_view language) {
  if (rest.starts_with("```"))
    return format_text("a Markdown code fence was pasted with the {}", language);
  if (rest.starts_with("“") || rest.starts_with("”") || rest.starts_with("‘"))
    return format_text("a curly quote stands where {} needs a straight one (\")", language);
  if (rest.starts_with("\u00A0"))
    return format_text("a no-break space stands where {} needs a plain one", language);
  if (rest.starts_with("\xE2\x80\x8B")) return "there is an invisible zero-width space";
  return rest.starts_with('\0') ? "there is a NUL byte" : "";
}

}  // namespace

SyntaxError syntax_error_at(const Source& source, size_t offset, std::string_view language,
                            const std::string& cause) {
  const std::string_view text = source.text();
  if (text.substr(0, 2).contains(std::string_view("\0", 1)))
    return {source.span(0, 0),
            "the file is UTF-16 without a byte order mark, or UTF-32; save it as UTF-8"};
  if (const size_t mark = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
      mark != std::string_view::npos) {
    const size_t begin = text.find('<', mark);
    return {source.span(begin, begin + 7), "a merge conflict is not resolved"};
  }
  const std::string_view rest = text.substr(std::min(offset, text.size()));
  const std::string hint = hint_at(rest, language);
  return {source.span(offset, offset + (rest.empty() ? 0 : unit_size(rest))),
          hint.empty() ? cause : hint};
}

void limit_values(const Source& source) {
  const std::string_view text = source.text();
  if (text.size() <= kMostValues) return;
  if (std::max(count_of(text, ','), count_of(text, '\n')) > kMostValues)
    throw LimitError(source.span(0, 0),
                     format_text("the file is over the limit of {} million lines or commas",
                                 kMostValues / 1'000'000));
}

}  // namespace rolecall
