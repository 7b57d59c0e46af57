// Runs the comparison of policies for `diff`, and puts its gains into words.

#include "policy_changes.h"

#include <map>

#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr std::string_view kGuardKey = "rolecall:if/";

bool is_guard(const Condition& condition) { return condition.node == nullptr; }

std::string terms_of(const Statement& statement) {
  const auto texts = [](const auto& items, const auto& operand) {
    std::vector<std::string_view> all;
    all.reserve(items.size());
    for (const auto& item : items) all.push_back(std::invoke(operand, item).node->text);
    return join_words(all, "or", 3);
  };
  std::vector<std::string> terms = {"allowed"};
  if (statement.principals.node != nullptr) {
    terms.push_back(format_text("for {}{}", statement.principals.negated ? "all but " : "",
                                texts(statement.principals.items, &Principal::id)));
  }
  if (statement.resources.node != nullptr) {
    const std::string resources = statement.on_every_resource()
                                      ? "every resource"
                                      : texts(statement.resources.items, std::identity());
    terms.push_back(
        format_text("on {}{}", statement.resources.negated ? "all but " : "", resources));
  }
  std::string guard;
  for (const Condition& condition : statement.conditions) {
    if (is_guard(condition)) {
      guard += condition.key;
      continue;
    }
    terms.push_back(format_text(
        "{} {} {} {}", &condition == statement.conditions.data() ? "when" : "and",
        condition.node->key, condition.block->key, texts(condition.values, std::identity())));
  }
  if (statement.conditions.empty()) terms.emplace_back("with no condition");
  return joined(terms, " ") + guard_words(guard);
}

std::string example_of(const Request& request, const Statement& statement) {
  std::string text = format_text("{} on {}", request.action, request.resource);
  if (statement.principals.node != nullptr) text += format_text(" by {}", request.principal);
  std::vector<std::string> keys;
  for (const Context::Entry& entry : request.context.entries) {
    if (!entry.values.empty())
      keys.push_back(format_text("{} = \"{}\"", entry.key, joined(entry.values, "\", \"")));
  }
  return text + (keys.empty() ? " with no condition key" : " with " + join_words(keys));
}

std::string with_place(std::string_view text, Span span) {
  const Place place = place_at(span);
  return format_text("{} {}:{}", text, place.path, place.line);
}

AccessChange change_for(const Gain& gain, const Layers& from) {
  AccessChange change{.otherwise = gain.outright ? "not granted at all"
                                                 : "granted only on other resources or conditions"};
  Span stopped_at = gain.lifted != nullptr ? gain.lifted->node->span : Span();
  if (gain.beyond_boundary) stopped_at = from.boundary[0]->node->span;
  if (stopped_at)
    change.otherwise =
        with_place(gain.beyond_boundary ? "outside the limit set by" : "denied by", stopped_at);
  const bool is_assumed = gain.statement == allow_everything()->statements.data();
  change.terms =
      is_assumed ? "not stopped here, so any other policy may allow it" : terms_of(*gain.statement);
  change.place = place_at(is_assumed ? stopped_at : gain.statement->node->span);
  return change;
}

void describe(const Gains& gains, const Layers& from, PolicyChanges& changes) {
  std::map<std::tuple<const Statement*, const Statement*, bool, bool>, size_t> groups;
  for (const Gain& gain : gains.found) {
    const auto [entry, is_new] = groups.try_emplace(
        {gain.statement, gain.lifted, gain.outright, gain.beyond_boundary}, changes.found.size());
    if (is_new) changes.found.push_back(change_for(gain, from));
    AccessChange& change = changes.found[entry->second];
    change.actions.append_range(gain.actions);
    for (Request witness : gain.witnesses) {
      std::erase_if(witness.context.entries,
                    [](const Context::Entry& each) { return each.key.starts_with(kGuardKey); });
      change.witnesses.push_back(std::move(witness));
    }
    if (is_new)
      change.example = example_of(
          change.witnesses[0], gain.lifted != nullptr && gain.statement->principals.node == nullptr
                                   ? *gain.lifted
                                   : *gain.statement);
  }
  for (const auto& [key, index] : groups) std::ranges::sort(changes.found[index].actions);
  const Statement* at = gains.doubted_statement;
  if (!gains.doubt.empty())
    changes.doubts.push_back({at == nullptr || at == allow_everything()->statements.data()
                                  ? Place()
                                  : place_at(at->node->span),
                              gains.doubt});
}

}  // namespace

Place place_at(Span span) {
  span = span ? in_file(span) : span;
  return span ? Place{span.source->path().shown(), span.source->position(span.begin).line}
              : Place();
}

std::string guard_words(std::string_view guard) {
  std::vector<std::string_view> conditions;
  for (const std::string_view mark : symbols_in(guard)) add_unique(conditions, mark);
  return conditions.empty() ? "" : ", depending on " + join_words(conditions, "and", 3);
}

const Policy* allow_everything() {
  static const Source source("", R"({"Effect": "Allow", "Action": "*", "Resource": "*"})");
  static const Value root = parse_json(source);
  static const Policy policy = read_policy(root);
  return &policy;
}

Policies PolicyComparer::guarded(const Holder& holder, Grant::Use use) {
  Policies policies;
  for (const Grant& grant : holder.grants) {
    if (grant.use != use) continue;
    if (grant.guard.empty()) {
      policies.push_back(grant.policy);
      continue;
    }
    Policy& copy = policies_.emplace_back(*grant.policy);
    for (const std::string_view mark : symbols_in(grant.guard)) {
      const Condition holds{.op = parse_operator("Bool").value_or(Operator()),
                            .key = keys_.emplace_back(kGuardKey).append(mark),
                            .values = {{.text = "true"}}};
      for (Statement& statement : copy.statements) statement.conditions.push_back(holds);
    }
    policies.push_back(&copy);
  }
  return policies;
}

const Policy* PolicyComparer::denying(const Policies& denies, const Policies& allows) {
  Policy& result = policies_.emplace_back();
  for (const Policies* policies : {&denies, &allows}) {
    for (const Policy* policy : *policies) {
      for (const Statement& statement : policy->statements) {
        if (statement.allows == (policies == &allows))
          result.statements.emplace_back(statement).allows = false;
      }
    }
  }
  return &result;
}

void PolicyComparer::add_gains(const Layers& from, const Layers& to,
                               Holder::OtherGrants other_grants, PolicyChanges& changes) {
  describe(find_bounded_gains(from, to), from, changes);
  if (other_grants == Holder::OtherGrants::None) return;
  const Policy* old_denies = denying(from.identity, {});
  if (old_denies->statements.empty() && from.boundary.empty()) return;
  // The requests that the new policies allow were compared above. Where other grants are only
  // possible, a Deny that cut the old policies' own Allow is taken to be meant for that alone.
  Policies settled = to.identity;
  if (other_grants == Holder::OtherGrants::Possible) settled.append_range(from.identity);
  describe(
      find_bounded_gains({.identity = {allow_everything(), old_denies}, .boundary = from.boundary},
                         {.identity = {allow_everything(), denying(to.identity, settled)},
                          .boundary = to.boundary}),
      from, changes);
}

}  // namespace rolecall
