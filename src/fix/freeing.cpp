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

bool is_blocked_read(const Answer& answer, const Statement& statement) {
  using enum Diagnosis::Cause;
  const Diagnosis& diagnosis = answer.diagnosis;
  const auto droppable = [&](const Condition* condition) {
    return may_drop(*condition, *answer.call);
  };
  return diagnosis.statement == &statement && diagnosis.cause != NotGranted &&
         diagnosis.cause != Blocked && answer.decision.verdict == Verdict::ImplicitDeny &&
         answer.call->known != nullptr && answer.call->known->is_read() &&
         std::ranges::all_of(diagnosis.failed, droppable);
}

void add_freeing(std::vector<Freeing>& all, const Answer& answer, const Roll& roll,
                 const Statement& statement) {
  Freeing* freeing =
      find_first(all, [&](const Freeing& old) { return old.action == answer.call->known; });
  if (freeing == nullptr)
    freeing = &all.emplace_back(Freeing{.action = answer.call->known, .metadata = true});
  freeing->metadata = freeing->metadata && answer.call->metadata;
  for (const Condition* condition : answer.diagnosis.failed)
    add_unique(freeing->dropped, condition);
  // A Resource that the user chose, and that fits, is at least as narrow as ours.
  if (!answer.diagnosis.resource_fails && !statement.on_every_resource()) return;
  for (const std::string& arn : narrowest_resources(answer, roll, &statement))
    add_unique(freeing->resources, arn);
}

}  // namespace

std::vector<Freeing> freeings_of(const Statement& statement, std::span<const Roll* const> rolls) {
  std::vector<Freeing> all;
  if (statement.actions.negated || statement.uncertain) return all;
  for (const Roll* roll : rolls) {
    for (const Answer& answer : roll->answers) {
      if (is_blocked_read(answer, statement)) add_freeing(all, answer, *roll, statement);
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
