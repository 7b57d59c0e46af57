// Reports workload calls whose verdict depends on an unknown value, such as a placeholder or a
// condition key that is known only at run time (call-undecided).

#include <map>

#include "rules.h"

namespace rolecall {

void check_undecided(const Simulation& simulation, const Analysis& /*analysis*/,
                     Findings& findings) {
  std::map<std::pair<const Policy*, const Statement*>, std::vector<const CallResult*>> groups;
  for (const CallResult& result : simulation.results) {
    const Decision& decision = result.decision;
    // Skip a policy with grammar errors, which are already reported.
    if (decision.verdict != Verdict::Unknown || !decision.policy->faults.empty()) continue;
    groups[{decision.policy, decision.statement}].push_back(&result);
  }
  for (const auto& [place, results] : groups) {
    const auto [policy, statement] = place;
    std::vector<std::string> actions;
    for (const CallResult* result : results) add_unique(actions, result->call->action);
    const Condition* condition = results[0]->decision.condition;
    const Policies& own = simulation.role->layers.identity;
    Span cause =
        statement == nullptr ? policy->anchor() : statement->span_for(results[0]->call->known);
    if (condition != nullptr) cause = condition->node->key_span();
    findings
        .add("call-undecided", contains(own, policy) || own.empty() ? cause : own[0]->anchor(),
             format_text("whether {} is allowed {} depends on {}", simulation.profile().title,
                         join_words(actions, "and", 3),
                         condition == nullptr ? "a placeholder"
                                              : format_text("the value of {}", condition->key)))
        .also(cause, "undecided here")
        .advise("rolecall simulate --action ACTION --context KEY=VALUE tries a value")
        .actions = std::move(actions);
  }
}

}  // namespace rolecall
