#include "sketch.h"

#include <set>

#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/simulation.h"
#include "rolecall/workload/trust.h"

namespace rolecall {
namespace {

/// The policy's answers on its own, with no boundary and no described resource.
Claim claim_of(const Policy& policy, const Profile& profile, const WorkloadOptions& options) {
  const Role role{.layers = {.identity = {&policy}}};
  const Model nothing;
  const Simulation simulation = simulate_granted_calls(profile, role, nothing, options);
  Claim claim{
      .profile = &profile, .complete = true, .cluster = simulation.workload.location.cluster};
  claim.granted.resize(profile.calls.size());
  claim.working.resize(profile.calls.size());
  for (const Call& call : profile.calls) {
    const bool absent = call.known != nullptr && !grants(role.layers.identity, *call.known);
    if (absent && simulation.workload.need_of(call).value_or(Need::OptIn) != Need::OptIn)
      claim.complete = false;
  }
  for (const CallResult& result : simulation.results) {
    const auto call = static_cast<size_t>(result.call - profile.calls.data());
    if (result.diagnosis.cause != Diagnosis::Cause::NotGranted) claim.granted[call] = true;
    if (!result.decision.denied()) claim.working[call] = true;
    if (result.decision.denied() && result.need != Need::OptIn) claim.complete = false;
  }
  return claim;
}

/// Many policies could be parts, and few are ever used as one, so their action names must do.
Claim claim_of_part(const Policy& policy, const Profile& profile) {
  Claim claim{.profile = &profile};
  for (const Call& call : profile.calls)
    claim.granted.push_back(call.known != nullptr && grants({&policy}, *call.known));
  claim.working = claim.granted;
  if (const auto clusters = clusters_named({&policy}, profile); clusters.size() == 1)
    claim.cluster = clusters[0];
  return claim;
}

std::vector<Claim> claims_of(const Policy& policy, const WorkloadOptions& options) {
  const std::vector<const Profile*>& stated = options.stated;
  std::vector<const Profile*> profiles = stated;
  for (const Profile* profile : options.profiles.all()) add_unique(profiles, profile);

  const Policies alone = {&policy};
  std::vector<Claim> claims;
  for (const Profile* profile : profiles) {
    const bool recognised = fits(profile->signatures, alone);
    const bool part = could_be_part(policy, *profile, options.features);
    if (!recognised && !part && !contains(stated, profile)) continue;
    Claim claim = recognised || contains(stated, profile) ? claim_of(policy, *profile, options)
                                                          : claim_of_part(policy, *profile);
    claim.stated = contains(stated, profile);
    claim.lead = recognised || (claim.stated && contains(claim.granted, true));
    claim.broad = !part;
    claims.push_back(std::move(claim));
  }
  return claims;
}

Sketch trust_sketch(const Document& document, const Path& path, size_t index) {
  Sketch sketch{path, index, Sketch::Kind::Trust, document.role};
  for (const Entrance& entrance : entrances_of(document.policy)) {
    sketch.for_pods = sketch.for_pods || entrance.is_for_pods();
    if (entrance.service != nullptr)
      sketch.services.push_back(entrance.service->key.ends_with(".cn") ? kEc2
                                                                       : entrance.service->key);
    for (const Operand* subject : subjects_of(entrance))
      sketch.accounts.push_back({.name = std::string(after_last(subject->text, ':'))});
  }
  return sketch;
}

}  // namespace

const Claim* Sketch::claim_on(const Profile& profile) const {
  return find_first(claims, [&](const Claim& claim) { return claim.profile == &profile; });
}

std::vector<Sketch> sketch(const Model& model, const ResolvedSettings& settings) {
  std::vector<Sketch> sketches;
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
      sketches.push_back(trust_sketch(document, path, i));
    } else if (document.policy.kind == Policy::Kind::Identity) {
      sketches.push_back({path, i, Sketch::Kind::Identity, document.role,
                          claims_of(document.policy, settings.options())});
    }
  }
  if (!model.declared && (!model.service_accounts.empty() || !model.resources.empty())) {
    Sketch& evidence =
        sketches.emplace_back(Sketch{path, model.documents.size(), Sketch::Kind::Evidence});
    evidence.accounts = model.service_accounts;
    for (ServiceAccount& account : evidence.accounts) account.span = {};
  }
  return sketches;
}

}  // namespace rolecall
