#include "rolecall/eval/match.h"
#include "rolecall/fix/generate.h"
#include "rolecall/fix/split.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// A condition on the caller holds for the writes too, so it is no mistake of grouping. The region
/// is the exception, for a call whose endpoint lies elsewhere.
bool may_drop(const Condition& condition, const Call& call) {
  if (!is_caller_key(condition.key)) return true;
  return iequals(condition.key, "aws:RequestedRegion") &&
         (call.regions != nullptr || call.action.starts_with("iam:"));
}

bool is_blocked_read(const CallResult& result, const Statement& statement) {
  using enum Diagnosis::Cause;
  const Diagnosis& diagnosis = result.diagnosis;
  const auto droppable = [&](const Condition* condition) {
    return may_drop(*condition, *result.call);
  };
  return diagnosis.statement == &statement && diagnosis.cause != NotGranted &&
         diagnosis.cause != Blocked && result.decision.verdict == Verdict::ImplicitDeny &&
         result.call->known != nullptr && result.call->known->is_read() &&
         std::ranges::all_of(diagnosis.failed, droppable);
}

void add_freeing(std::vector<Freeing>& all, const CallResult& result, const Simulation& simulation,
                 const Statement& statement) {
  Freeing* freeing =
      find_first(all, [&](const Freeing& old) { return old.action == result.call->known; });
  if (freeing == nullptr)
    freeing = &all.emplace_back(Freeing{.action = result.call->known, .metadata = true});
  freeing->metadata = freeing->metadata && result.call->metadata;
  for (const Condition* condition : result.diagnosis.failed)
    add_unique(freeing->dropped, condition);
  // A Resource that the user chose, and that fits, is at least as narrow as ours.
  if (!result.diagnosis.resource_fails && !statement.on_every_resource()) return;
  for (const std::string& arn : narrowest_resources(result, simulation, &statement))
    add_unique(freeing->resources, arn);
}

}  // namespace

std::vector<Freeing> freeings_of(const Statement& statement,
                                 std::span<const Simulation* const> simulations) {
  std::vector<Freeing> all;
  if (statement.actions.negated || statement.uncertain) return all;
  for (const Simulation* simulation : simulations) {
    for (const CallResult& result : simulation->results) {
      if (is_blocked_read(result, statement)) add_freeing(all, result, *simulation, statement);
    }
  }
  for (Freeing& freeing : all) {
    std::ranges::sort(freeing.dropped);
    if (contains(freeing.resources, "*") && statement.on_every_resource())
      freeing.resources.clear();
  }
  return all;
}

}  // namespace rolecall
