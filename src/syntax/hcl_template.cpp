// The part of the HCL parser that reads templates: quoted strings and heredocs, with their `${...}`
// interpolations and `%{...}` directives. HCL calls both of those sequences.

#include <nlohmann/json.hpp>

#include <charconv>
#include <utility>

#include "hcl_parser.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall::hcl {
namespace {

/// Calls `visit` with each run of text that starts a line, or with null if a sequence starts it.
template <typename Visit>
void for_each_line_start(Expression& node, bool& at_start, const Visit& visit) {
  using enum Expression::Kind;
  for (Expression& part : node.parts) {
    if (at_start) visit(part.kind == Text ? &part : nullptr);
    at_start = part.kind == Text && part.text.ends_with('\n');
    if (part.kind != Conditional && part.kind != Repetition) continue;
    for (Expression& branch : std::span(part.parts).subspan(1))
      for_each_line_start(branch, at_start, visit);
  }
}

/// Removes the common indentation from the lines of a `<<-` heredoc.
void remove_indentation(Expression& heredoc) {
  size_t least = SIZE_MAX;
  bool at_start = true;
  for_each_line_start(heredoc, at_start, [&](const Expression* run) {
    if (run == nullptr) least = 0;
    if (run != nullptr && !run->text.empty() &&
        (!trim(run->text).empty() || !run->text.ends_with('\n')))
      least = std::min({least, run->text.find_first_not_of(" \t"), run->text.size()});
  });
  at_start = true;
  for_each_line_start(heredoc, at_start, [&](Expression* run) {
    if (run != nullptr && (!trim(run->text).empty() || !run->text.ends_with('\n')))
      run->text.remove_prefix(std::min(least, run->text.size()));
  });
}

}  // namespace

Expression Reader::whole_template() {
  Expression result = template_parts({});
  if (at_ < text_.size()) fail("this directive has no matching %{ if } or %{ for }");
  return result;
}

Expression Reader::quoted() {
  const size_t begin = at_;
  advance(1);
  Expression result = template_parts({.quoted = true});
  if (peek() != '"')
    fail(sees("%{") ? "this directive has no matching %{ if } or %{ for }"
                    : "a string is not closed before the end of its line");
  advance(1);
  result.span = since(begin);
  return result;
}

Expression Reader::heredoc() {
  const size_t begin = at_;
  const bool flush = peek(2) == '-';
  advance(flush ? 3 : 2);
  const std::string_view marker = required_name("a heredoc's marker");
  advance(peek() == '\r' ? 1 : 0);
  if (peek() != '\n') fail("a heredoc's marker must end its line");
  advance(1);
  Expression result = template_parts({.marker = marker});
  if (at_ >= text_.size())
    throw SyntaxError(source_.span(begin, begin + 2),
                      format_text("this heredoc has no line that holds only {}", marker));
  if (!at_template_end({.marker = marker}))
    fail("this directive has no matching %{ if } or %{ for }");
  advance(text_.find(marker, at_) + marker.size() - at_);
  if (flush) remove_indentation(result);
  result.span = since(begin);
  return result;
}

bool Reader::at_template_end(Delimiter delimiter) const {
  if (at_ >= text_.size()) return true;
  if (delimiter.quoted) return peek() == '"' || peek() == '\n';
  return !delimiter.marker.empty() && text_[at_ - 1] == '\n' &&
         trim(before(text_.substr(at_), "\n")) == delimiter.marker;
}

Expression Reader::template_parts(Delimiter delimiter) {
  const Level level(*this, 5);
  Expression result{.kind = Kind::Template, .span = source_.span(at_, at_)};
  strip_next_ = strip_next_ && text_[at_ - 1] == '}';
  while (!at_template_end(delimiter)) {
    if (!sees("${") && !sees("%{")) {
      result.parts.push_back(text_run(delimiter));
      continue;
    }
    if (peek(2) == '~' && !result.parts.empty() && result.parts.back().kind == Kind::Text) {
      std::string_view& text = result.parts.back().text;
      text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    }
    const std::string_view word = trim(text_.substr(at_ + (peek(2) == '~' ? 3 : 2), 40));
    if (peek() == '%' && (word.starts_with("else") || word.starts_with("end"))) break;
    result.parts.push_back(peek() == '$' ? interpolation() : directive(delimiter));
  }
  result.span.end = static_cast<uint32_t>(at_);
  return result;
}

/// Parses literal text, up to the next sequence or the end of the line.
Expression Reader::text_run(Delimiter delimiter) {
  const size_t begin = at_;
  std::string decoded;
  size_t copied = at_;
  for (bool more = true; more && at_ < text_.size();) {
    const char c = text_[at_];
    const bool doubled = (c == '$' || c == '%') && peek(1) == c && peek(2) == '{';
    if (((c == '$' || c == '%') && peek(1) == '{') || (delimiter.quoted && (c == '"' || c == '\n')))
      break;
    if (doubled || (c == '\\' && delimiter.quoted)) {
      decoded += text_.substr(copied, at_ - copied);
      escape(decoded);
      copied = at_;
    } else {
      ++at_;
      more = c != '\n';
    }
  }
  std::string_view text = text_.substr(copied, at_ - copied);
  if (copied != begin) text = source_.keep(decoded.append(text));
  if (std::exchange(strip_next_, false))
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return {.kind = Kind::Text, .span = source_.span(begin, at_), .text = text};
}

void Reader::escape(std::string& text) {
  if (peek() != '\\') {
    text += text_.substr(at_ + 1, 2);
    at_ += 3;
    return;
  }
  if (const size_t simple = std::string_view("nrt\"\\").find(peek(1));
      simple != std::string_view::npos) {
    text += "\n\r\t\"\\"[simple];
    at_ += 2;
    return;
  }
  const size_t size = peek(1) == 'U' ? 8 : 4;
  const std::string_view digits = text_.substr(std::min(at_ + 2, text_.size()), size);
  uint32_t point = 0;
  const bool is_hex = digits.size() == size &&
                      std::from_chars(digits.begin(), digits.end(), point, 16).ptr == digits.end();
  if (to_lower(peek(1)) != 'u' || !is_hex || point > 0x10FFFF ||
      (point >= 0xD800 && point < 0xE000))
    fail(R"(invalid escape sequence; write \\ for a backslash)");
  const std::string json =
      point < 0x10000
          ? format_text(R"("\u{:04x}")", point)
          : format_text(R"("\u{:04x}\u{:04x}")", 0xD7C0 + (point >> 10), 0xDC00 + (point & 0x3FF));
  text += nlohmann::json::parse(json).get<std::string>();
  at_ += 2 + size;
}

void Reader::close_sequence() {
  skip(true);
  strip_next_ = take("~");
  expect("}", "to close the interpolation or directive");
}

Expression Reader::interpolation() {
  const size_t begin = at_;
  advance(peek(2) == '~' ? 3 : 2);
  Expression group{.kind = Kind::Group};
  group.parts.push_back(enclosed());
  close_sequence();
  group.span = since(begin);
  return group;
}

bool Reader::take_directive(std::string_view word) {
  const size_t begin = at_;
  if (!sees("%{")) return false;
  advance(peek(2) == '~' ? 3 : 2);
  skip(true);
  if (take_word(word)) return true;
  at_ = begin;
  return false;
}

Expression Reader::directive(Delimiter delimiter) {
  const size_t begin = at_;
  Expression result{.kind = take_directive("if") ? Kind::Conditional : Kind::Repetition};
  const bool is_if = result.kind == Kind::Conditional;
  if (!is_if && !take_directive("for"))
    fail("expected if or for after %{; write %%{ for a literal %{");
  const bool outer = std::exchange(in_brackets_, true);
  if (is_if) {
    result.parts.push_back(expression());
  } else {
    loop_header(result);
  }
  in_brackets_ = outer;
  close_sequence();
  result.parts.push_back(template_parts(delimiter));
  if (is_if && take_directive("else")) {
    close_sequence();
    result.parts.push_back(template_parts(delimiter));
  } else if (is_if) {
    result.parts.push_back({.kind = Kind::Template, .span = source_.span(at_, at_)});
  }
  if (!take_directive(is_if ? "endif" : "endfor"))
    throw SyntaxError(source_.span(begin, begin + 2), "this directive is not closed");
  close_sequence();
  result.span = since(begin);
  return result;
}

}  // namespace rolecall::hcl
