#include "rolecall/finding/finding.h"

#include <tuple>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr size_t kMargin = 48;
constexpr size_t kLongestMark = 160;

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

}  // namespace

Location locate(Span span) {
  while (span.source->holder()) span = span.source->holder();
  const Source& source = *span.source;
  if (source.is_concealed()) {
    const bool is_container = span.text().find_first_of("[{") == 0;
    return {source.path(),
            source.position(span.begin),
            source.position(span.end),
            {},
            head(span.text().substr(0, is_container ? 1 : SIZE_MAX), kLongestMark)};
  }
  const size_t start = std::min(source.start(), span.begin);
  Location where{.path = source.path(),
                 .begin = source.position(span.begin),
                 .end = source.position(span.end),
                 .before = tail(source.text().substr(start, span.begin - start), kMargin),
                 .marked = head(span.text(), kLongestMark)};
  if (where.marked == span.text()) where.after = head(source.text().substr(span.end), kMargin);
  return where;
}

Finding::Finding(std::string_view rule_id, Span where, std::string what)
    : rule(&rule_named(rule_id)),
      severity(rule->severity),
      message(std::move(what)),
      primary{locate(where), {}},
      span(where) {}

Finding& Finding::at(Severity level) {
  severity = level;
  return *this;
}

Finding& Finding::label(std::string text) {
  primary.text = std::move(text);
  return *this;
}

Finding& Finding::also(Span other, std::string text) {
  if (!other) return *this;
  Location where = locate(other);
  const auto same = [&](const Label& label) { return label.where.starts_at(where); };
  if (!same(primary) && std::ranges::none_of(related, same)) {
    related.push_back({std::move(where), std::move(text)});
  }
  return *this;
}

Finding& Finding::advise(std::string text) {
  help = std::move(text);
  return *this;
}

Finding& Finding::assume(const std::string& text) {
  if (!text.empty()) add_unique(assumptions, text);
  return *this;
}

Finding& Finding::about(std::string_view action) {
  add_unique(actions, action);
  return *this;
}

bool comes_before(const Finding& a, const Finding& b) {
  const auto key = [](const Finding& finding) {
    return std::tie(finding.primary.where.path, finding.primary.where.begin, finding.rule->id,
                    finding.message);
  };
  return key(a) < key(b);
}

}  // namespace rolecall
