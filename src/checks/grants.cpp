// Copies statements in a normalised form (sorted, without Sids), so that reformatting a policy does
// not change what a baseline records.

#include "grants.h"

#include <set>

#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Copies `value` so that it outlives its source. Each unknown becomes a placeholder.
EditableValue detached(const Value& value) {
  EditableValue edited{value.is_unknown() ? Value::Kind::String : value.kind, display(value.key),
                       display(value.text)};
  for (const Value& item : value.items()) edited.items.push_back(detached(item));
  // Normalise order and one-item lists, because a grant with an unknown part is compared as text.
  std::ranges::stable_sort(edited.items, {},
                           [](const EditableValue& item) { return std::tie(item.key, item.text); });
  if (value.is_array() && edited.items.size() == 1) {
    edited.items[0].key = edited.key;
    return std::move(edited.items[0]);
  }
  return edited;
}

/// Copies the statement, keeping only the Action entries that overlap `actions`. Returns nothing if
/// none do. An empty `actions` keeps them all.
std::optional<EditableValue> part_about(const Statement& statement,
                                        const std::vector<std::string>& actions) {
  EditableValue edited = detached(*statement.node);
  edited.erase("Sid");
  if (actions.empty() || statement.actions.negated) return edited;
  std::vector<std::string> patterns;
  for (const ActionPattern& pattern : statement.actions.items) {
    const auto overlaps = [&](const std::string& action) {
      return may_overlap(pattern.text, action, Case::Ignore);
    };
    if (std::ranges::any_of(actions, overlaps)) patterns.push_back(display(pattern.text));
  }
  if (patterns.empty()) return std::nullopt;
  std::ranges::sort(patterns);
  edited.set("Action", EditableValue::strings(patterns));
  return edited;
}

void add_action_patterns(const EditableValue& statement, std::vector<std::string>& patterns) {
  for (const EditableValue& member : statement.items) {
    if (member.key == "NotAction") patterns.emplace_back("*");
    if (member.key != "Action") continue;
    for (const EditableValue& pattern : member.items.empty() ? std::span(&member, 1) : member.items)
      patterns.push_back(pattern.text);
  }
}

}  // namespace

GrantIndex::GrantIndex(const Model& model) {
  for (const Role& role : model.roles) {
    for (const Policy* policy : role.layers.identity) roles_.emplace(policy, &role);
  }
  for (const auto& document : model.documents) {
    for (const Statement& statement : document->policy.statements)
      add(*statement.node, {&document->policy, &statement});
  }
}

void GrantIndex::add(const Value& node, Owner owner) {
  owners_.emplace(std::pair(node.span.source, node.span.begin), owner);
  if (node.key_end != 0) owners_.emplace(std::pair(node.span.source, node.key_begin), owner);
  for (const Value& item : node.items()) add(item, owner);
}

std::set<const Statement*> GrantIndex::denies_beside(std::set<const Policy*> policies) const {
  for (const Policy* policy : std::set(policies)) {
    for (auto [next, end] = roles_.equal_range(policy); next != end; ++next)
      policies.insert(next->second->layers.identity.begin(), next->second->layers.identity.end());
  }
  std::set<const Statement*> denies;
  for (const Policy* policy : policies) {
    for (const Statement& statement : policy->statements) {
      if (!statement.allows) denies.insert(&statement);
    }
  }
  return denies;
}

std::vector<EditableValue> GrantIndex::grant_behind(const Finding& finding) const {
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
  std::vector<EditableValue> parts;
  std::vector<std::string> granted;
  for (const Statement* statement : statements) {
    std::optional<EditableValue> part = part_about(*statement, finding.actions);
    if (!part) continue;
    add_action_patterns(*part, granted);
    parts.push_back(std::move(*part));
  }
  for (const Statement* deny :
       granted.empty() ? std::set<const Statement*>() : denies_beside(policies)) {
    if (auto part = part_about(*deny, granted)) parts.push_back(std::move(*part));
  }
  std::vector<EditableValue> grant;
  add_statements(grant, std::move(parts));
  return grant;
}

}  // namespace rolecall
