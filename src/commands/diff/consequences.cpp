// What a holder's changes mean in practice: the workloads that they break, and the dangers that
// they bring.

#include "compare_holder.h"
#include "rolecall/checks/checks.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// The holder as a role, with all its guards taken to hold.
Role as_role(const std::string& name, const Holder* holder) {
  Role role{.name = std::string(name.starts_with("role ") ? after(name, " ") : "")};
  for (const Grant& grant : holder == nullptr ? std::span<const Grant>() : holder->grants) {
    if (grant.use == Grant::Use::Boundary) role.layers.boundary.push_back(grant.policy);
    if (grant.use == Grant::Use::Permissions && grant.policy->kind == Policy::Kind::Identity)
      role.layers.identity.push_back(grant.policy);
  }
  return role;
}

std::vector<const Simulation*> simulations_of(const std::string& name, const Holder* holder,
                                              LoadedSide& side) {
  std::vector<const Simulation*> found;
  if (holder == nullptr) return found;
  const auto is_own = [&](const Policy* policy) {
    return std::ranges::any_of(
        holder->grants, [&](const Grant& grant) { return grant.policy->node == policy->node; });
  };
  for (const Simulation& simulation : side.simulations()) {
    const Role& role = *simulation.role;
    if (role.grouped ? std::ranges::any_of(role.layers.identity, is_own)
                     : before(name, " (in ") == "role " + role.name)
      found.push_back(&simulation);
  }
  return found;
}

void add_breakages(const Simulation& simulation, const Layers& was, const Layers& now,
                   HolderChange& change) {
  for (const CallResult& result : simulation.results) {
    if (decide_own_call(was, result.request).denied() ||
        !decide_own_call(now, result.request).denied())
      continue;
    const Call& call = *result.call;
    const std::string effect =
        result.need != Need::OptIn
            ? std::string(call.effect)
            : format_text("only if it uses {}",
                          call.feature.empty() ? "this optional call" : call.feature);
    const std::string_view workload = simulation.profile().name;
    Breakage* same = find_first(change.breakages, [&](const Breakage& each) {
      return each.workload == workload && each.effect == effect;
    });
    if (same == nullptr)
      same = &change.breakages.emplace_back(
          Breakage{.workload = std::string(workload), .effect = effect});
    add_unique(same->actions, call.action);
  }
}

void add_dangers(const std::vector<DangerousGrant>& now, const std::vector<DangerousGrant>& was,
                 std::string_view through, HolderChange& change) {
  if (std::ranges::any_of(was, &DangerousGrant::is_account_admin)) return;
  for (const DangerousGrant& danger : now) {
    if (std::ranges::contains(was, danger.effect, &DangerousGrant::effect)) continue;
    add_unique(change.dangers, format_text("{}with {}, {}", through, danger.action, danger.effect));
    if (danger.is_account_admin) return;  // that includes all the others
  }
}

bool admits_anyone(const Holder* holder) {
  const auto is_open = [](const Statement& statement) {
    return statement.allows && statement.conditions.empty() && !statement.principals.negated &&
           std::ranges::any_of(statement.principals.items,
                               [](const Principal& each) { return each.id.text == "*"; });
  };
  return holder != nullptr && std::ranges::any_of(holder->grants, [&](const Grant& grant) {
           return std::ranges::any_of(grant.policy->statements, is_open);
         });
}

void add_assignment_dangers(const HolderPair& pair, const Model& model, HolderChange& change) {
  for (const Assignment& assignment : pair.after->assignments) {
    const auto is_it = [&](const AccessChange& gain) {
      return gain.terms.starts_with(assignment.what);
    };
    if (std::ranges::none_of(change.gained, is_it)) continue;
    if (assignment.is_cluster_admin)
      add_unique(change.dangers, "it becomes an administrator of a cluster");
    const std::string& source = assignment.source.empty() ? pair.name : assignment.source;
    const auto found = model.holders.find(source);
    if (found != model.holders.end() &&
        (!assignment.source.empty() || assignment.what.starts_with("is given")))
      add_dangers(dangerous_grants(as_role(source, &found->second), model), {},
                  format_text("it {}, and ", assignment.what), change);
  }
}

}  // namespace

const std::vector<Simulation>& LoadedSide::simulations() {
  if (simulated) return *simulated;
  loader->add_workloads(*spec, unit);
  return simulated.emplace(
      simulate_workloads(unit.model.roles, unit.model, spec->settings->options()));
}

void add_consequences(const HolderPair& pair, LoadedSide& before, LoadedSide& after,
                      HolderChange& change) {
  const Role was = as_role(pair.name, pair.before);
  const Role now = as_role(pair.name, pair.after);
  // A policy that cannot be read may still allow the calls.
  const bool can_break = pair.after != nullptr && !change.lost.empty() &&
                         !pair.after->gaps.could_hide(Hidden::AttachedPolicy);
  for (const Simulation* simulation : simulations_of(pair.name, pair.before, before)) {
    add_unique(change.workloads, simulation->profile().name);
    if (can_break) add_breakages(*simulation, was.layers, now.layers, change);
  }
  if (change.gained.empty() || pair.after == nullptr) return;
  if (change.workloads.empty()) {
    for (const Simulation* simulation : simulations_of(pair.name, pair.after, after))
      add_unique(change.workloads, simulation->profile().name);
  }
  const Model& model = after.unit.model;
  add_dangers(dangerous_grants(now, model), dangerous_grants(was, before.unit.model), "", change);
  if (admits_anyone(pair.after) && !admits_anyone(pair.before))
    change.dangers.emplace_back("it admits anyone, in any account, with no condition");
  if (pair.before != nullptr || change.dangers.empty()) add_assignment_dangers(pair, model, change);
}

}  // namespace rolecall
