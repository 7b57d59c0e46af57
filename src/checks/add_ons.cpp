// Reports an add-on, such as the VPC CNI, that has no role of its own while the node role does not
// grant its calls either.

#include <ranges>

#include "rolecall/workload/recognise.h"
#include "rules.h"

namespace rolecall {
namespace {

/// Fargate, Auto Mode and Windows nodes do not run the usual add-ons.
bool runs_add_ons(const NodePool& pool) {
  return pool.kind != NodePool::Kind::Fargate && pool.kind != NodePool::Kind::AutoMode &&
         pool.windows == Truth::No;
}

bool may_run_as(const Profile& profile, const Role& role) {
  return std::ranges::any_of(role.workloads, [&](const WorkloadInstance& workload) {
    return workload.profile == &profile || workload.profile->is_node();
  });
}

void check_add_on(const AddOn& add_on, const Profile& profile, const Model& model,
                  Findings& findings) {
  const auto is_unseen = [&](const NodePool& pool) {
    return model.role_named(pool.role) == nullptr;
  };
  const auto is_own = [&](const ServiceAccount& account) {
    return profile.runs_as(account.name) == Truth::Yes;
  };
  const auto is_basic = [](const Call& call) {
    return call.need == Need::Always && call.known != nullptr && call.modes.empty() &&
           call.releases.include(std::nullopt);
  };
  const NodePool* pool = find_first(model.pools, runs_add_ons);
  const Call* first_call = find_first(profile.calls, is_basic);
  if (pool == nullptr || first_call == nullptr || std::ranges::any_of(model.pools, is_unseen) ||
      std::ranges::any_of(model.service_accounts, is_own))
    return;
  const Gap* gap = model.gaps.hiding(Hidden::Resources);
  for (const Role& role : model.roles) {
    if (!may_run_as(profile, role)) continue;
    if (grants(role.layers.identity, *first_call->known)) return;
    for (const Hidden hidden : {Hidden::AttachedPolicy, Hidden::WorkloadPolicy})
      gap = gap != nullptr ? gap : role.gaps.hiding(hidden);
  }
  if (findings.leave_undecided(gap)) return;
  Finding& finding = findings.add("cni-without-grant", add_on.span, "");
  for (const Call& call : profile.calls | std::views::filter(is_basic)) finding.about(call.action);
  finding.message = format_text(
      "{} has no role of its own, and the node role does not grant it {}, or its other calls",
      profile.title, join_words(finding.actions));
  finding.effects.emplace_back(profile.effect_without_role);
  finding.also(model.role_named(pool->role)->span, "the node role")
      .advise(format_text("give the add-on a role with {}, or attach that to the node role",
                          profile.managed_policy.empty() ? "its policy" : profile.managed_policy));
}

}  // namespace

void check_add_ons(const Analysis& analysis, Findings& findings) {
  for (const AddOn& add_on : analysis.model.add_ons) {
    for (const Profile* profile : analysis.profiles.of_add_on(add_on.name)) {
      if (!profile->effect_without_role.empty() && add_on.role.empty())
        check_add_on(add_on, *profile, analysis.model, findings);
    }
  }
}

}  // namespace rolecall
