// Turns policies into grants whose statements are all known, and fingerprints what is left.

#include "holders.h"

#include <boost/container_hash/hash.hpp>

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

Gap::Kind gap_kind_for(Grant::Use use) {
  return use == Grant::Use::Boundary ? Gap::Kind::UnreadBoundary : Gap::Kind::UnreadPolicy;
}

}  // namespace

Holder& HolderWriter::holder(const std::string& name, std::string_view address, Span span) {
  return model_.holders.try_emplace(name, std::string(address), span).first->second;
}

void HolderWriter::note_texts(const Value& value) {
  if (!value.text.empty()) gap_texts_.insert(value.text);
  for (const Value& item : value.items()) note_texts(item);
  if (const auto [inner, guard] = unguarded(value); !guard.empty()) note_texts(inner);
}

void HolderWriter::add_gap(Holder& holder, std::string what, const Value& value,
                           std::string_view guard, Gap::Kind kind) {
  size_t fingerprint = arena_.hash_of(value);
  boost::hash_combine(fingerprint, std::hash<std::string_view>()(guard));
  boost::hash_combine(fingerprint, static_cast<int>(kind));
  note_texts(value);
  holder.gaps.add(
      {kind, value.span ? value.key_span() : holder.span, std::move(what), fingerprint});
}

bool HolderWriter::is_in_a_gap(std::string_view text) const {
  return std::ranges::any_of(gap_texts_,
                             [&](std::string_view value) { return value.contains(text); });
}

void HolderWriter::add_grant(Holder& holder, Grant grant) {
  size_t hash = boost::hash_value(
      std::tuple(static_cast<int>(grant.use), grant.guard, grant.policy->expands_variables));
  for (const Statement& statement : grant.policy->statements) {
    boost::hash_combine(hash, arena_.hash_of(*statement.node));
  }
  grant.fingerprint = hash;
  holder.grants.push_back(std::move(grant));
}

void HolderWriter::add_statement(Holder& holder, Grant::Use use, const Value& node,
                                 const Statement* read, const std::string& guard) {
  const auto [inner, own_guard] = unguarded(node);
  if (inner.is_object() && inner["Effect"] && !own_guard.empty()) {
    const Value& kept = keep(inner, arena_.owner());
    add_policy(holder, use, model_.policy_parts.emplace_back(read_policy(kept)), guard + own_guard);
  } else if (read != nullptr && (node["Effect"].text == "Allow" || node["Effect"].text == "Deny")) {
    // Only its Condition is unknown. That is some test of the request, so it can stand as a guard.
    Policy& part = model_.policy_parts.emplace_back(Policy{.node = &node, .statements = {*read}});
    part.statements[0].uncertain = false;
    const Value condition =
        arena_.hiding("the statement's Condition", node["Condition"], node.span);
    add_grant(holder, {use, &part, guard + std::string(arena_.guard(condition))});
  } else {
    add_gap(holder, "a statement", node, guard, gap_kind_for(use));
  }
}

void HolderWriter::add_policy(Holder& holder, Grant::Use use, const Policy& policy,
                              const std::string& guard) {
  const Value& root = *policy.node;
  if (!policy.faults.empty()) {
    add_gap(holder, format_text("a policy that IAM would refuse ({})", policy.faults[0].message),
            root, guard, gap_kind_for(use));
  }
  if (!policy.partial && std::ranges::none_of(policy.statements, &Statement::uncertain)) {
    add_grant(holder, {use, &policy, guard});
    return;
  }
  Policy& known = model_.policy_parts.emplace_back(
      Policy{.node = &root, .kind = policy.kind, .expands_variables = policy.expands_variables});
  const Statement* next = policy.statements.data();
  for (const Value& node : (root["Statement"] ? root["Statement"] : root).as_list()) {
    const Statement* read =
        next != policy.statements.data() + policy.statements.size() && next->node == &node
            ? next++
            : nullptr;
    if (read != nullptr && !read->uncertain) {
      known.statements.push_back(*read);
    } else if (policy.faults.empty()) {
      add_statement(holder, use, node, read, guard);
    }
  }
  add_grant(holder, {use, &known, guard});
}

void HolderWriter::add_lone_policy(Holder& holder, const Policy& policy) {
  holder.other_grants = Holder::OtherGrants::Possible;
  add_policy(holder, Grant::Use::Permissions, policy, "");
}

void add_unread_file(const Source& source, std::string_view why, Model& model) {
  Holder& holder = model.holders[format_text("the file {}", source.path().name())];
  holder.span = source.span(0, 0);
  holder.gaps.add({Gap::Kind::Uncompared, holder.span, format_text("its text ({})", why),
                   std::hash<std::string_view>()(source.text())});
}

}  // namespace rolecall
