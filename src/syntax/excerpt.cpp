// Cuts an excerpt from a line. Outside a policy, it keeps only the keys and punctuation around the
// value. Marked secrets become "***".

#include "rolecall/syntax/excerpt.h"

#include <re2/re2.h>

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr size_t kMargin = 48;
constexpr size_t kLongestMark = 160;
constexpr size_t kLongestLeadIn = 200;

/// The start of `text`, up to its line's end or `most` bytes.
std::string head(std::string_view text, size_t most) {
  const std::string_view window = text.substr(0, most);
  size_t end = std::min(window.find_first_of("\r\n"), window.size());
  if (end < most || end == text.size()) return std::string(text.substr(0, end));
  while (end > 0 && is_continuation(text[end])) --end;
  return std::string(text.substr(0, end)) + "...";
}

/// The end of `text`, back to its line's start or `most` bytes.
std::string tail(std::string_view text, size_t most) {
  std::string_view window = text.substr(text.size() - std::min(most, text.size()));
  const size_t line_start = window.find_last_of("\r\n") + 1;
  if (line_start > 0 || window.size() == text.size()) return std::string(window.substr(line_start));
  while (!window.empty() && is_continuation(window[0])) window.remove_prefix(1);
  return "..." + std::string(window);
}

/// The text beside a span, up to the next value, and whether it reaches the edge of the line.
struct Margin {
  std::string_view text;
  bool reaches_edge = false;
};

/// The indentation, keys, brackets and calls that lead to `span`, such as `policy = jsonencode(`.
Margin lead_in(Span span) {
  const size_t start = std::min(span.source->start(), span.begin);
  const size_t from = std::max(start, span.begin - std::min<size_t>(span.begin, kLongestLeadIn));
  std::string_view line = span.source->span(from, span.begin).text();
  const size_t line_start = line.find_last_of("\r\n") + 1;
  const bool is_whole = line_start > 0 || from == start;
  line.remove_prefix(line_start);
  if (is_whole && line.find_first_not_of(" \t-") == std::string_view::npos) return {line, true};

  // A key must follow a bracket, a comma or the line's start. Otherwise the `b :` in the
  // conditional `a ? b : c` would pass for one.
  static const LazyRE2 kLeadIn = {
      R"((?:^\n|[,\[({])((?:[\s\[({]|- |\w+\(|!\w+ |(?:"[^"]*"|[\w./-]+) *[:=])*)$)", RE2::Latin1};
  const std::string subject = (is_whole ? "\n" : "") + std::string(line);
  re2::StringPiece found;
  if (!RE2::PartialMatch(subject, *kLeadIn, &found)) return {};
  return {line.substr(line.size() - found.size()), is_whole && found.size() == line.size()};
}

/// The punctuation that follows `span`.
Margin lead_out(Span span) {
  const std::string_view rest = span.source->text().substr(span.end);
  const size_t end = std::min(rest.find_first_not_of(" \t,:=[](){}"), rest.size());
  return {rest.substr(0, end), end == rest.size() || rest[end] == '\r' || rest[end] == '\n'};
}

/// If `span` is a key with a scalar value, widens it over the value, which the finding is about
/// too.
Span with_own_value(Span span) {
  static const LazyRE2 kValue = {R"( *[:=] *("[^"\\\r\n]*"|'[^'\r\n]*'|[\w./:@-]*\w))",
                                 RE2::Latin1};
  const std::string_view rest = span.source->text().substr(span.end, kLongestMark);
  re2::StringPiece unread(rest.data(), rest.size());
  if (rest.find_first_of(" :=") == 0 && RE2::Consume(&unread, *kValue))
    span.end += static_cast<uint32_t>(rest.size() - unread.size());
  return span;
}

/// Up to `most` bytes of the span's text, with each secret in it replaced.
std::string without_secrets(Span span, size_t most) {
  span.end = static_cast<uint32_t>(std::min<size_t>(span.end, span.begin + most));
  std::string text;
  for (const Span secret : span.source->secrets_in(span)) {
    text.append(span.source->span(span.begin, std::max(span.begin, secret.begin)).text())
        .append("***");
    span.begin = std::clamp(secret.end, span.begin, span.end);
  }
  return text.append(span.text());
}

/// What stands before `span` on its line. `own` is the policy around it, or the span itself.
std::string text_before(Span span, Span own) {
  const auto from =
      static_cast<uint32_t>(span.begin - std::min<size_t>(span.begin - own.begin, kMargin + 1));
  std::string text = without_secrets({span.source, from, span.begin}, kMargin + 1);
  if (from == own.begin) {
    const Margin margin = lead_in(own);
    text.insert(0, (margin.reaches_edge ? "" : "...") + std::string(margin.text));
  }
  return tail(text, kMargin);
}

std::string text_after(Span span, Span own) {
  std::string text = without_secrets({span.source, span.end, own.end}, kMargin + 1);
  if (own.end - span.end <= kMargin + 1) {
    const Margin margin = lead_out(own);
    text.append(margin.text.substr(0, kMargin + 1)).append(margin.reaches_edge ? "" : "...");
  }
  return head(text, kMargin);
}

/// Cuts `code` after the brace of its first object, whose members are not what the finding is
/// about.
std::string without_members(std::string code) {
  const bool is_string = code.starts_with('"') || code.starts_with('\'');
  for (size_t at = 0; !is_string && (at = code.find('{', at)) != std::string::npos; ++at) {
    if ((at == 0 || code[at - 1] != '$') && !trim(std::string_view(code).substr(at + 1)).empty())
      return code.substr(0, at + 1) + "...";
  }
  return code;
}

/// Whether each string that `span` is embedded in holds a policy and nothing else.
bool holders_are_policies(Span span) {
  for (; span.source->holder(); span = span.source->holder()) {
    const Span policy = span.source->policy_around(span);
    if (!policy || policy.text().size() < trim(span.source->text()).size()) return false;
  }
  return true;
}

}  // namespace

std::string first_line_of(Span span) { return head(in_file(span).text(), kLongestMark); }

void mark_secret(Span secret) {
  const Span span = in_file(secret);
  span.source->mark_secret(span);
}

void mark_secrets_by_name(const Source& source) {
  static const LazyRE2 kSetting = {
      R"((?i)(?:password|(?:private|secret|secret_?access)_?key|secret_?string)["']?)"
      R"((?: *[:=] *("[^"$\{\n][^"\n]*"|'[^'\{\n][^'\n]*')|: +([^\s!$&*"'\{\[|>#][^\s,]*)))",
      RE2::Latin1};
  re2::StringPiece rest(source.text().data(), source.text().size());
  for (re2::StringPiece quoted, plain; RE2::FindAndConsume(&rest, *kSetting, &quoted, &plain);) {
    const re2::StringPiece value = quoted.empty() ? plain : quoted;
    const auto begin = static_cast<size_t>(value.data() - source.text().data());
    const Span span = source.span(begin, begin + value.size());
    if (!source.policy_around(span)) source.mark_secret(span);
  }
}

Excerpt excerpt_of(Span span, bool parsed) {
  const bool may_quote_holder = holders_are_policies(span);
  span = in_file(span);
  const Span policy = span.source->is_concealed() ? Span() : span.source->policy_around(span);
  const std::string text = without_secrets(span, kLongestMark + 1);
  Excerpt excerpt{.marked = head(text, kLongestMark)};
  if (!policy) excerpt.marked = without_members(std::move(excerpt.marked));
  if (!policy && !may_quote_holder && (text.starts_with('"') || text.starts_with('\'')))
    excerpt.marked = text.substr(0, 1) + "...";
  if (span.source->is_concealed()) {
    if (text.find_first_of("[{") == 0) excerpt.marked.resize(1);
    return excerpt;
  }
  if (!parsed && !policy && lead_in(span).text.find_first_of(":=") != std::string_view::npos &&
      !text.empty() && unit_size(text) < text.size())
    excerpt.marked = text.substr(0, unit_size(text)) + "...";
  Span own = policy;
  if (!own) own = parsed ? with_own_value(span) : span;
  excerpt.before = text_before(span, own);
  if (excerpt.marked == text && span.text().size() <= kLongestMark)
    excerpt.after = text_after(span, own);
  return excerpt;
}

Span with_own_lines(Span span) {
  const Margin before = lead_in(span);
  const Margin after = lead_out(span);
  const std::string_view text = span.source->text();
  const size_t line_end = span.end + after.text.size();
  const size_t next_line = line_end + (text.substr(line_end).starts_with("\r\n") ? 2 : 1);
  return span.source->span(span.begin - (before.reaches_edge ? before.text.size() : 0),
                           after.reaches_edge ? next_line : span.end);
}

}  // namespace rolecall
