// Scores each Allow statement that covers a denied action, and takes the cause of the denial from
// the closest one.

#include "rolecall/workload/diagnosis.h"

#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/match.h"
#include "rolecall/model/resource.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

using Cause = Diagnosis::Cause;

bool never_carried(const Condition& condition, const Request& request) {
  const catalog::Action* action = catalog::find_action(request.action);
  return action != nullptr && !is_caller_key(condition.key) &&
         !catalog::carries(*action, condition.key) &&
         request.context.find(condition.key) == nullptr;
}

/// Whether the statement is for the action's other resource types, and not for `type`. An action
/// such as ec2:RunInstances is often granted by one statement for each type.
bool is_for_other_types(const Statement& statement, const Request& request, std::string_view type) {
  const catalog::Action* action = catalog::find_action(request.action);
  if (action == nullptr || type.empty() || statement.resources.negated) return false;
  bool other = false;
  for (const catalog::ResourceUse& use : action->resources()) {
    const auto fits = [&](const Operand& resource) {
      return may_match_type(resource.text, use.type());
    };
    if (std::ranges::none_of(statement.resources.items, fits)) continue;
    if (iequals(use.type().name.view(), type)) return false;
    other = true;
  }
  return other;
}

Diagnosis examine(const Statement& statement, const Request& request, std::string_view type) {
  Diagnosis found{.statement = &statement};
  found.resource_fails =
      resource_matches(statement, request.resource, request.context) == Truth::No;
  for (const Condition& condition : statement.conditions) {
    if (condition_holds(condition, request.context) == Truth::No)
      found.failed.push_back(&condition);
  }
  const auto possible = std::ranges::stable_partition(
      found.failed, [&](const Condition* condition) { return never_carried(*condition, request); });
  if (found.resource_fails && is_for_other_types(statement, request, type)) {
    found.cause = Cause::NotGranted;
  } else if (possible.begin() != found.failed.begin()) {
    found.cause = Cause::NeverPasses;
  } else if (found.resource_fails) {
    found.cause = Cause::ResourceMismatch;
  } else if (!found.failed.empty()) {
    const auto tag = as_tag_key(found.failed[0]->key);
    found.cause =
        tag && tag->of == TagKey::Of::Resource ? Cause::TagMissing : Cause::ConditionFails;
  }
  return found;
}

}  // namespace

size_t Diagnosis::distance() const {
  if (statement == nullptr) return SIZE_MAX;
  if (cause == Cause::NotGranted) return SIZE_MAX - 1;
  return failed.size() + (resource_fails ? 100 : 0) + (cause == Cause::NeverPasses ? 50 : 0);
}

Diagnosis diagnose(const Layers& layers, const Request& request, const Decision& decision,
                   std::string_view type) {
  if (!decision.denied()) return {};
  Diagnosis best{.cause = Cause::NotGranted};
  for (const Policy* policy : layers.identity) {
    for (const Statement& statement : policy->statements) {
      if (!statement.allows || action_matches(statement, request.action) == Truth::No) continue;
      Diagnosis found = examine(statement, request, type);
      found.policy = policy;
      if (found.distance() < best.distance()) best = std::move(found);
    }
  }
  // Blame a Deny, a boundary or an SCP only if an Allow would otherwise let the call through.
  if (best.cause == Cause::None) best.cause = Cause::Blocked;
  return best;
}

bool may_match_type(std::string_view pattern, const catalog::ResourceType& type) {
  const auto wanted = split_arn(pattern);
  return std::ranges::any_of(type.arns(), [&](const catalog::Text& text) {
    const auto shape = split_arn(text.view());
    if (!wanted || !shape) return may_overlap(pattern, text.view());
    if (match(wanted->service, shape->service) == Truth::No && shape->service != "*") return false;
    const std::string_view start = literal_prefix(shape->resource);
    if (wanted->resource.starts_with(start) && shape->resource.size() == start.size() + 1)
      return true;
    if (may_overlap(wanted->resource, shape->resource)) return true;
    // A `*` in the account field can also match across colons, into the resource field.
    const auto colons = [](std::string_view part) { return std::ranges::count(part, ':'); };
    std::string_view rest = wanted->account.ends_with('*') ? after(shape->resource, ":") : "";
    for (; !rest.empty() && colons(rest) >= colons(wanted->resource); rest = after(rest, ":")) {
      if (may_overlap(wanted->resource, rest)) return true;
    }
    return false;
  });
}

bool may_act_on(const catalog::Action& action, std::string_view pattern) {
  return std::ranges::any_of(action.resources(), [&](const catalog::ResourceUse& use) {
    return may_match_type(pattern, use.type());
  });
}

}  // namespace rolecall
