// Finds the reads that a statement lists but blocks in a simulation, and works out which conditions
// to drop and which resources to grant so that they succeed.

#include "rolecall/eval/match.h"
#include "rolecall/fix/generate.h"
#include "rolecall/fix/split.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Whether a fix may remove `condition` from a read. A condition on the caller, such as
/// aws:SourceIp, restricts reads and writes alike, so it is taken to be deliberate. The exception
/// is aws:RequestedRegion, for a call whose endpoint is in another region, as IAM's is.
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

void add_unblocked_read(std::vector<UnblockedRead>& all, const CallResult& result,
                        const Simulation& simulation, const Statement& statement) {
  UnblockedRead* unblocked =
      find_first(all, [&](const UnblockedRead& old) { return old.action == result.call->known; });
  if (unblocked == nullptr)
    unblocked = &all.emplace_back(UnblockedRead{.action = result.call->known, .metadata = true});
  unblocked->metadata = unblocked->metadata && result.call->metadata;
  for (const Condition* condition : result.diagnosis.failed)
    add_unique(unblocked->dropped, condition);
  // Keep a specific Resource that already matches: it is at least as narrow as a generated one.
  if (!result.diagnosis.resource_fails && !statement.on_every_resource()) return;
  for (const std::string& arn : narrowest_resources(result, simulation, &statement))
    add_unique(unblocked->resources, arn);
}

}  // namespace

std::vector<UnblockedRead> unblocked_reads_of(const Statement& statement,
                                              std::span<const Simulation* const> simulations) {
  std::vector<UnblockedRead> all;
  if (statement.actions.negated || statement.uncertain) return all;
  for (const Simulation* simulation : simulations) {
    for (const CallResult& result : simulation->results) {
      if (is_blocked_read(result, statement))
        add_unblocked_read(all, result, *simulation, statement);
    }
  }
  for (UnblockedRead& unblocked : all) {
    std::ranges::sort(unblocked.dropped);
    if (contains(unblocked.resources, "*") && statement.on_every_resource())
      unblocked.resources.clear();
  }
  return all;
}

}  // namespace rolecall
