// Reports calls that the role may make although the workload's profile lists them under `denied`.

#include "rules.h"

namespace rolecall {

void check_forbidden(const Simulation& simulation, const Analysis& /*analysis*/,
                     Findings& findings) {
  for (const CallResult& result : simulation.forbidden) {
    const Decision& decision = result.decision;
    if (decision.denied() || decision.policy == nullptr) continue;
    const bool certain = decision.verdict == Verdict::Allow;
    const Span span = decision.statement == nullptr
                          ? decision.policy->anchor()
                          : decision.statement->span_for(result.call->known);
    Finding& finding =
        findings.add("forbidden-call", span,
                     format_text("{} {} call {} on {}, which its profile forbids",
                                 simulation.profile().title, certain ? "may" : "may be able to",
                                 result.call->action, result.target.description()));
    finding.at(certain ? Severity::Error : Severity::Note)
        .about(result.call->action)
        .also(result.call->span, "forbidden here")
        .advise("narrow the grant, or add a Deny");
    if (!result.call->effect.empty()) finding.effects.emplace_back(result.call->effect);
  }
}

}  // namespace rolecall
