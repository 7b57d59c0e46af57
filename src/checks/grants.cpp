#include "grants.h"

#include <set>

#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// A copy that outlives the source, with each unknown as a placeholder.
Draft detached(const Value& value) {
  Draft draft{value.is_unknown() ? Value::Kind::String : value.kind, display(value.key),
              display(value.text)};
  for (const Value& item : value.items()) draft.items.push_back(detached(item));
  return draft;
}

/// Nothing if the statement has none of `actions`. No actions means all.
std::optional<Draft> part_about(const Statement& statement,
                                const std::vector<std::string>& actions) {
  Draft draft = detached(*statement.node);
  draft.erase("Sid");
  if (actions.empty() || statement.actions.negated) return draft;
  std::vector<std::string> patterns;
  for (const ActionPattern& pattern : statement.actions.items) {
    const auto overlaps = [&](const std::string& action) {
      return may_overlap(pattern.text, action, Case::Ignore);
    };
    if (std::ranges::any_of(actions, overlaps)) patterns.push_back(display(pattern.text));
  }
  if (patterns.empty()) return std::nullopt;
  draft.set("Action", Draft::strings(patterns));
  return draft;
}

}  // namespace

GrantIndex::GrantIndex(const Estate& estate) {
  for (const auto& document : estate.documents) {
    for (const Statement& statement : document->policy.statements)
      add(*statement.node, {&document->policy, &statement});
  }
}

void GrantIndex::add(const Value& node, Owner owner) {
  owners_.emplace(std::pair(node.span.source, node.span.begin), owner);
  if (node.key_end != 0) owners_.emplace(std::pair(node.span.source, node.key_begin), owner);
  for (const Value& item : node.items()) add(item, owner);
}

std::vector<Draft> GrantIndex::grant_behind(const Finding& finding) const {
  std::vector<Span> spans = finding.related_spans;
  spans.push_back(finding.span);
  std::set<const Statement*> statements;
  std::set<const Policy*> policies;
  for (const Span span : spans) {
    for (auto [next, end] = owners_.equal_range({span.source, span.begin}); next != end; ++next) {
      statements.insert(next->second.statement);
      policies.insert(next->second.policy);
    }
  }
  for (const Policy* policy : policies) {
    for (const Statement& statement : policy->statements) {
      if (!statement.allows) statements.insert(&statement);
    }
  }
  std::vector<Draft> parts;
  for (const Statement* statement : statements) {
    if (auto part = part_about(*statement, finding.actions)) parts.push_back(std::move(*part));
  }
  std::vector<Draft> grant;
  add_statements(grant, std::move(parts));
  return grant;
}

}  // namespace rolecall
