// Matches each loose policy against the workload profiles. A policy that is recognised, or whose
// workload the user named, is simulated; a possible extra part is matched by action names alone.

#include "policy_summary.h"

#include <set>

#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/simulation.h"
#include "rolecall/workload/trust.h"

namespace rolecall {
namespace {

/// Simulates the workload with this policy alone: no boundary, and no described resources.
ProfileMatch match_of(const Policy& policy, const Profile& profile,
                      const WorkloadOptions& options) {
  const Role role{.layers = {.identity = {&policy}}};
  const Model nothing;
  const Simulation simulation = simulate_granted_calls(profile, role, nothing, options);
  ProfileMatch match{
      .profile = &profile, .complete = true, .cluster = simulation.workload.location.cluster};
  match.granted.resize(profile.calls.size());
  match.working.resize(profile.calls.size());
  for (const Call& call : profile.calls) {
    const bool absent = call.known != nullptr && !grants(role.layers.identity, *call.known);
    if (absent && simulation.workload.need_of(call).value_or(Need::OptIn) != Need::OptIn)
      match.complete = false;
  }
  for (const CallResult& result : simulation.results) {
    const auto call = static_cast<size_t>(result.call - profile.calls.data());
    if (result.diagnosis.cause != Diagnosis::Cause::NotGranted) match.granted[call] = true;
    if (!result.decision.denied()) match.working[call] = true;
    if (result.decision.denied() && result.need != Need::OptIn) match.complete = false;
  }
  return match;
}

/// A cheap match, by action names only, for a policy that may be an extra part of a role. Many
/// policies qualify and few are ever used, so they are not simulated.
ProfileMatch match_of_part(const Policy& policy, const Profile& profile) {
  ProfileMatch match{.profile = &profile};
  for (const Call& call : profile.calls)
    match.granted.push_back(call.known != nullptr && grants({&policy}, *call.known));
  match.working = match.granted;
  if (const auto clusters = clusters_named({&policy}, profile); clusters.size() == 1)
    match.cluster = clusters[0];
  return match;
}

std::vector<ProfileMatch> matches_of(const Policy& policy, const WorkloadOptions& options) {
  const std::vector<const Profile*>& stated = options.stated;
  std::vector<const Profile*> profiles = stated;
  for (const Profile* profile : options.profiles.all()) add_unique(profiles, profile);

  const Policies alone = {&policy};
  std::vector<ProfileMatch> matches;
  for (const Profile* profile : profiles) {
    const bool recognised = fits(profile->signatures, alone);
    const bool part = could_be_part(policy, *profile, options.features);
    if (!recognised && !part && !contains(stated, profile)) continue;
    ProfileMatch match = recognised || contains(stated, profile)
                             ? match_of(policy, *profile, options)
                             : match_of_part(policy, *profile);
    match.stated = contains(stated, profile);
    match.primary = recognised || (match.stated && contains(match.granted, true));
    match.broad = !part;
    matches.push_back(std::move(match));
  }
  return matches;
}

PolicySummary trust_summary(const Document& document, const Path& path, size_t index) {
  PolicySummary summary{path, index, PolicySummary::Kind::Trust, document.role};
  for (const Entrance& entrance : entrances_of(document.policy)) {
    summary.for_pods = summary.for_pods || entrance.is_for_pods();
    if (entrance.service != nullptr)
      summary.services.push_back(entrance.service->key.ends_with(".cn") ? kEc2
                                                                        : entrance.service->key);
    for (const Operand* subject : subjects_of(entrance))
      summary.accounts.push_back({.name = std::string(after_last(subject->text, ':'))});
  }
  return summary;
}

}  // namespace

const ProfileMatch* PolicySummary::match_for(const Profile& profile) const {
  return find_first(matches, [&](const ProfileMatch& match) { return match.profile == &profile; });
}

std::vector<PolicySummary> summarise(const Model& model, const ResolvedSettings& settings) {
  std::vector<PolicySummary> summaries;
  const Path& path = model.sources[0]->path();
  std::set<const Policy*> placed;  // in a role that the code declares
  for (const Role& role : model.roles)
    for_each_policy(role.layers,
                    [&](Layer /*layer*/, const Policy& policy) { placed.insert(&policy); });
  for (size_t i = 0; i < model.documents.size(); ++i) {
    const Document& document = *model.documents[i];
    if (model.declared && (placed.contains(&document.policy) || document.evidence ||
                           document.policy.kind == Policy::Kind::Trust))
      continue;
    if (document.policy.kind == Policy::Kind::Trust) {
      summaries.push_back(trust_summary(document, path, i));
    } else if (document.policy.kind == Policy::Kind::Identity) {
      summaries.push_back({path, i, PolicySummary::Kind::Identity, document.role,
                           matches_of(document.policy, settings.options())});
    }
  }
  if (!model.declared && (!model.service_accounts.empty() || !model.resources.empty())) {
    PolicySummary& evidence = summaries.emplace_back(
        PolicySummary{path, model.documents.size(), PolicySummary::Kind::Evidence});
    evidence.accounts = model.service_accounts;
    for (ServiceAccount& account : evidence.accounts) account.span = {};
  }
  return summaries;
}

}  // namespace rolecall
