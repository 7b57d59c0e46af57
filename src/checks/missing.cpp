#include <set>

#include "fixes.h"
#include "rolecall/workload/recognise.h"
#include "rules.h"

namespace rolecall {
namespace {

template <typename Test>
bool any_allowed(const Roll& roll, const Test& test) {
  return std::ranges::any_of(roll.answers, [&](const Answer& other) {
    return !other.decision.denied() && test(*other.call);
  });
}

Severity severity_of(const Answer& answer, const Roll& roll) {
  const std::string_view part = answer.call->part;
  const bool part_absent =
      !part.empty() && !any_allowed(roll, [&](const Call& call) { return call.part == part; });
  // The rest of its part shows that an optional feature is in use.
  if (answer.need == Need::OptIn)
    return part.empty() || part_absent ? Severity::Note : Severity::Warning;
  if (!roll.role->gaps.could_hide(Hidden::FurtherPolicies))
    return answer.need == Need::Always ? Severity::Error : Severity::Warning;
  // A whole part is usually granted by another policy, which a loose file cannot show.
  return part_absent && !contains(roll.workload.features, answer.call->feature) ? Severity::Note
                                                                                : Severity::Warning;
}

/// The user's own policy for the workload; null if a declared role has none.
const Policy* home_of(const Roll& roll, const Analysis& analysis) {
  const Policies& policies = roll.role->layers.identity;
  if (!roll.role->span) return policies[0];
  const auto* own = find_first(policies, [&](const Policy* policy) {
    return analysis.document_of(*policy).name.empty() && fits(roll.profile().signatures, {policy});
  });
  return own == nullptr ? nullptr : *own;
}

std::vector<std::string> names_of(const std::vector<const Answer*>& missing, Severity severity) {
  std::vector<std::string> names;
  std::set<std::string_view> ungranted;
  for (const Answer* answer : missing) {
    std::string name(answer->call->action);
    // Without any statement for it, its several uses are one gap.
    if (answer->diagnosis.statement == nullptr && !ungranted.insert(answer->call->action).second)
      continue;
    if (answer->diagnosis.statement != nullptr) name += " on " + answer->target.description();
    const std::string_view since = answer->call->first;
    if (!since.empty() && severity != Severity::Note)
      name += say(" (needed from release {})", since);
    add_unique(names, name);
  }
  return names;
}

void report_missing(const std::vector<const Answer*>& missing, Severity severity, const Roll& roll,
                    const Analysis& analysis, Findings& findings) {
  const std::vector<std::string> names = names_of(missing, severity);
  std::vector<std::string_view> features;
  for (const Answer* answer : missing) {
    if (!answer->call->feature.empty()) add_unique(features, answer->call->feature);
  }
  const bool optional =
      severity == Severity::Note &&
      std::ranges::all_of(missing, [](const Answer* a) { return a->need == Need::OptIn; });
  const Policies& policies = roll.role->layers.identity;
  const Policy* home = home_of(roll, analysis);
  Finding& finding =
      findings.add("call-not-granted", home != nullptr ? home->anchor() : roll.role->span,
                   say("{} is not granted {}", roll.profile().title, listed(names)));
  finding.at(severity);
  for (const Answer* answer : missing) {
    finding.about(answer->call->action);
    if (!optional && !answer->call->effect.empty())
      add_unique(finding.effects, answer->call->effect);
  }
  for (const Policy* part : roll.role->span ? Policies() : policies)
    finding.also(part->anchor(), "taken as part of the same role");
  finding.also(roll.role->span, "the role");
  if (optional) {
    finding.message += features.empty() ? ", which it needs only at times"
                                        : say(", which it needs only for {}", listed(features));
    finding.advise("if you use that, grant it too; --feature NAME makes it required");
    return;
  }
  finding.advise(say("grant {}; rolecall generate --workload {} prints a complete policy",
                     names.size() == 1 ? "it" : "them", roll.profile().argument));
  if (!features.empty())
    finding.help += say(", and --feature no-{} says that you do without", features[0]);
  if (roll.role->gaps.could_hide(Hidden::FurtherPolicies))
    finding.assume("no other policy of the role grants it");
  if (home != nullptr) offer_grants(finding, missing, *home, roll, analysis);
}

std::vector<const Answer*> missing_at(Severity severity, bool optional, const Roll& roll,
                                      const std::set<std::string_view>& told) {
  std::vector<const Answer*> missing;
  for (const Answer& answer : roll.answers) {
    const bool is_told =
        answer.diagnosis.statement == nullptr && told.contains(answer.call->action);
    if ((answer.need == Need::OptIn) == optional && !is_told && counts_as_missing(answer, roll) &&
        severity_of(answer, roll) == severity)
      missing.push_back(&answer);
  }
  return missing;
}

}  // namespace

bool counts_as_missing(const Answer& answer, const Roll& roll) {
  if (answer.diagnosis.cause == Diagnosis::Cause::NotGranted) return true;
  // The action is granted for another of its uses, and this one was left out.
  return answer.need == Need::OptIn && answer.decision.denied() &&
         any_allowed(roll, [&](const Call& call) { return call.action == answer.call->action; });
}

void check_missing_calls(const Roll& roll, const Analysis& analysis, Findings& findings) {
  if ((roll.role->layers.identity.empty() && !roll.role->span) ||
      roll.role->gaps.could_hide(Hidden::RestOfRole))
    return;
  if (const Gap* gap = roll.blinding_gap()) {
    const auto is_needed_and_missing = [&](const Answer& answer) {
      return answer.need != Need::OptIn && counts_as_missing(answer, roll);
    };
    if (std::ranges::any_of(roll.answers, is_needed_and_missing)) findings.leave_undecided(gap);
    return;
  }
  std::set<std::string_view> told;  // at a higher severity
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (const bool optional : {false, true}) {
      // That AWS's own policies leave out an optional call is not worth saying for each role.
      if (optional && severity == Severity::Note && home_of(roll, analysis) == nullptr) continue;
      const auto missing = missing_at(severity, optional, roll, told);
      if (!missing.empty()) report_missing(missing, severity, roll, analysis, findings);
      for (const Answer* answer : missing) told.insert(answer->call->action);
    }
  }
}

}  // namespace rolecall
