// The calls that a user's profile lists under `denied`.

#include "rules.h"

namespace rolecall {

void check_forbidden(const Roll& roll, const Analysis& /*analysis*/, Findings& findings) {
  for (const Answer& answer : roll.forbidden) {
    const Decision& decision = answer.decision;
    if (decision.denied() || decision.policy == nullptr) continue;
    const bool certain = decision.verdict == Verdict::Allow;
    const Span span = decision.statement == nullptr
                          ? decision.policy->anchor()
                          : decision.statement->span_for(answer.call->known);
    Finding& finding = findings.add(
        "forbidden-call", span,
        say("{} {} call {} on {}, which its profile forbids", roll.profile().title,
            certain ? "may" : "may be able to", answer.call->action, answer.target.description()));
    finding.at(certain ? Severity::Error : Severity::Note)
        .about(answer.call->action)
        .also(answer.call->span, "forbidden here")
        .advise("narrow the grant, or add a Deny");
    if (!answer.call->effect.empty()) finding.effects.emplace_back(answer.call->effect);
  }
}

}  // namespace rolecall
