// Builds findings. Each span is resolved to a `Location` at once, while its source is still loaded.

#include "rolecall/finding/finding.h"

#include <map>
#include <tuple>

#include "rolecall/text/strings.h"

namespace rolecall {

Location locate(Span span) {
  const Span outer = in_file(span);
  return {outer.source->path(), outer.source->position(outer.begin),
          outer.source->position(outer.end), excerpt_of(span)};
}

Finding::Finding(std::string_view rule_id, Span where, std::string what)
    : rule(&rule_named(rule_id)),
      severity(rule->severity),
      message(std::move(what)),
      primary{locate(where), {}},
      span(where) {
  if (rule_id == "syntax-error") primary.where.excerpt = excerpt_of(where, false);
}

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
  related_spans.push_back(other);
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

void add_statements(std::vector<EditableValue>& grant, std::vector<EditableValue> more) {
  if (more.empty()) return;
  std::map<std::string, EditableValue> by_text;
  for (auto* statements : {&grant, &more}) {
    for (EditableValue& statement : *statements)
      by_text.try_emplace(to_json(statement), std::move(statement));
  }
  grant.clear();
  for (auto& [text, statement] : by_text) grant.push_back(std::move(statement));
}

bool comes_before(const Finding& a, const Finding& b) {
  const auto key = [](const Finding& finding) {
    return std::tie(finding.primary.where.path, finding.primary.where.begin, finding.rule->id,
                    finding.message);
  };
  return key(a) < key(b);
}

}  // namespace rolecall
