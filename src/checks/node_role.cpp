// Reports a controller's permissions on a node role, where every pod that reaches the instance
// metadata can use them.

#include "rolecall/workload/recognise.h"
#include "rolecall/workload/trust.h"
#include "synthetic_request.h"

namespace rolecall {
namespace {

void report_inherited(const Simulation& simulation, Span trusted, const Analysis& analysis,
                      Findings& findings) {
  const CallResult* first = nullptr;
  std::vector<std::string> writes;
  for (const CallResult& result : simulation.results) {
    if (result.decision.verdict != Verdict::Allow || result.call->known == nullptr ||
        result.call->known->is_read())
      continue;
    if (first == nullptr) first = &result;
    add_unique(writes, result.call->action);
  }
  if (first == nullptr) return;
  const Span grant = first->decision.statement->span_for(first->call->known);
  Finding& finding = findings.add(
      "controller-on-node-role", trusted ? trusted : grant,
      format_text("the node role holds the permissions of {}{}, so every pod that reaches the "
                  "instance metadata may call {}",
                  simulation.profile().title, origin_of(*first->decision.policy, analysis),
                  join_words(writes, "and", 3)));
  finding.at(simulation.profile().on_node_role_by_default ? Severity::Note : Severity::Warning)
      .also(grant, "granted here")
      .advise("give it a role of its own, through Pod Identity or IRSA");
  if (trusted && simulation.role->trust_guessed) finding.assume("these files describe one role");
  finding.actions = std::move(writes);
}

}  // namespace

void check_node_role(const Role& role, const Analysis& analysis, Findings& findings) {
  const std::vector<const Simulation*> simulations = analysis.simulations_of(role);
  Span trusted;
  if (std::ranges::none_of(simulations, [](const Simulation* simulation) {
        return simulation->profile().is_node();
      })) {
    // The role is not bound to the node profile. Count it as a node role only if it trusts EC2, and
    // neither IRSA nor Pod Identity.
    const std::vector<Entrance> entrances = role.layers.resource.empty()
                                                ? std::vector<Entrance>()
                                                : entrances_of(*role.layers.resource[0]);
    if (!trusts_service(role.layers.resource, kEc2) ||
        std::ranges::any_of(entrances, &Entrance::is_for_pods) || entrances.empty())
      return;
    trusted = entrances[0].principal->id.node->span;
  }
  for (const Simulation* simulation : simulations) {
    if (simulation->profile().dedicated) report_inherited(*simulation, trusted, analysis, findings);
  }
}

}  // namespace rolecall
