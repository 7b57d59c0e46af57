// Reports calls that a workload makes and that no statement of its role grants (call-not-granted).

#include <set>

#include "fixes.h"
#include "rolecall/workload/recognise.h"
#include "rules.h"

namespace rolecall {
namespace {

template <typename Test>
bool any_allowed(const Simulation& simulation, const Test& test) {
  return std::ranges::any_of(simulation.results, [&](const CallResult& other) {
    return !other.decision.denied() && test(*other.call);
  });
}

Severity severity_of(const CallResult& result, const Simulation& simulation) {
  const std::string_view part = result.call->part;
  const bool part_absent = !part.empty() && !any_allowed(simulation, [&](const Call& call) {
    return call.part == part;
  });
  // If other calls of the same `Call::part` are allowed, the optional feature is evidently in use.
  if (result.need == Need::OptIn)
    return part.empty() || part_absent ? Severity::Note : Severity::Warning;
  if (!simulation.role->gaps.could_hide(Hidden::FurtherPolicies))
    return result.need == Need::Always ? Severity::Error : Severity::Warning;
  // If a whole part is missing, a policy that these files do not show probably grants it.
  return part_absent && !contains(simulation.workload.features, result.call->feature)
             ? Severity::Note
             : Severity::Warning;
}

/// The user's own policy for the workload; null if a declared role has none.
const Policy* home_of(const Simulation& simulation, const Analysis& analysis) {
  const Policies& policies = simulation.role->layers.identity;
  if (!simulation.role->span) return policies[0];
  const auto* own = find_first(policies, [&](const Policy* policy) {
    return analysis.document_of(*policy).name.empty() &&
           fits(simulation.profile().signatures, {policy});
  });
  return own == nullptr ? nullptr : *own;
}

std::vector<std::string> names_of(const std::vector<const CallResult*>& missing,
                                  Severity severity) {
  std::vector<std::string> names;
  std::set<std::string_view> ungranted;
  for (const CallResult* result : missing) {
    std::string name(result->call->action);
    // If no statement covers the action, list it once, not once for each resource.
    if (result->diagnosis.statement == nullptr && !ungranted.insert(result->call->action).second)
      continue;
    if (result->diagnosis.statement != nullptr) name += " on " + result->target.description();
    const std::string_view since = result->call->first;
    if (!since.empty() && severity != Severity::Note)
      name += format_text(" (needed from release {})", since);
    add_unique(names, name);
  }
  return names;
}

void report_missing(const std::vector<const CallResult*>& missing, Severity severity,
                    const Simulation& simulation, const Analysis& analysis, Findings& findings) {
  const std::vector<std::string> names = names_of(missing, severity);
  std::vector<std::string_view> features;
  for (const CallResult* result : missing) {
    if (!result->call->feature.empty()) add_unique(features, result->call->feature);
  }
  const bool optional =
      severity == Severity::Note &&
      std::ranges::all_of(missing, [](const CallResult* a) { return a->need == Need::OptIn; });
  const Policies& policies = simulation.role->layers.identity;
  const Policy* home = home_of(simulation, analysis);
  Finding& finding = findings.add(
      "call-not-granted", home != nullptr ? home->anchor() : simulation.role->span,
      format_text("{} is not granted {}", simulation.profile().title, join_words(names)));
  finding.at(severity);
  for (const CallResult* result : missing) {
    finding.about(result->call->action);
    if (!optional && !result->call->effect.empty())
      add_unique(finding.effects, result->call->effect);
  }
  for (const Policy* part : simulation.role->span ? Policies() : policies)
    finding.also(part->anchor(), "taken as part of the same role");
  finding.also(simulation.role->span, "the role");
  if (optional) {
    finding.message += features.empty()
                           ? ", which it needs only in some setups"
                           : format_text(", which it needs only for {}", join_words(features));
    finding.advise("if you use that, grant it too; --feature NAME makes it required");
    return;
  }
  finding.advise(format_text("grant {}; rolecall generate --workload {} prints a complete policy",
                             names.size() == 1 ? "it" : "them", simulation.profile().argument));
  if (!features.empty())
    finding.help +=
        format_text("; if you do not use the feature, pass --feature no-{}", features[0]);
  if (simulation.role->gaps.could_hide(Hidden::FurtherPolicies))
    finding.assume("no other policy of the role grants it");
  if (home != nullptr) offer_grants(finding, missing, *home, simulation, analysis);
}

std::vector<const CallResult*> missing_at(Severity severity, bool optional,
                                          const Simulation& simulation,
                                          const std::set<std::string_view>& told) {
  std::vector<const CallResult*> missing;
  for (const CallResult& result : simulation.results) {
    const bool is_told =
        result.diagnosis.statement == nullptr && told.contains(result.call->action);
    if ((result.need == Need::OptIn) == optional && !is_told &&
        counts_as_missing(result, simulation) && severity_of(result, simulation) == severity)
      missing.push_back(&result);
  }
  return missing;
}

}  // namespace

bool counts_as_missing(const CallResult& result, const Simulation& simulation) {
  if (result.diagnosis.cause == Diagnosis::Cause::NotGranted) return true;
  // An optional use of an action that is allowed for another use was left out, not granted wrongly.
  return result.need == Need::OptIn && result.decision.denied() &&
         any_allowed(simulation,
                     [&](const Call& call) { return call.action == result.call->action; });
}

void check_missing_calls(const Simulation& simulation, const Analysis& analysis,
                         Findings& findings) {
  if ((simulation.role->layers.identity.empty() && !simulation.role->span) ||
      simulation.role->gaps.could_hide(Hidden::RestOfRole))
    return;
  if (const Gap* gap = simulation.gap_hiding_grants()) {
    const auto is_needed_and_missing = [&](const CallResult& result) {
      return result.need != Need::OptIn && counts_as_missing(result, simulation);
    };
    if (std::ranges::any_of(simulation.results, is_needed_and_missing))
      findings.leave_undecided(gap);
    return;
  }
  std::set<std::string_view> told;  // actions that have already been reported
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (const bool optional : {false, true}) {
      // Do not note missing optional calls on a role without a policy of the user's own: every role
      // that uses AWS's managed policy would get the same note.
      if (optional && severity == Severity::Note && home_of(simulation, analysis) == nullptr)
        continue;
      const auto missing = missing_at(severity, optional, simulation, told);
      if (!missing.empty()) report_missing(missing, severity, simulation, analysis, findings);
      for (const CallResult* result : missing) told.insert(result->call->action);
    }
  }
}

}  // namespace rolecall
