// Evaluates each call on each of its target resources. Where a resource's name or tags are unknown,
// it tries those that each statement asks for and keeps the best result.

#include "rolecall/workload/simulation.h"

#include "instance.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"

namespace rolecall {
namespace {

class Simulator {
 public:
  Simulator(const Role& role, WorkloadContext workload)
      : layers_(role.layers), simulation_{&role, std::move(workload)} {}

  Simulation run(bool only_granted) && {
    const WorkloadContext& workload = simulation_.workload;
    for (const Call& call : simulation_.profile().calls) {
      const auto need = workload.need_of(call);
      if (!need ||
          (only_granted && call.known != nullptr && !grants(layers_.identity, *call.known)))
        continue;
      for (const Target& target : own_targets(call, workload)) {
        simulation_.results.push_back(best_result(call, target));
        simulation_.results.back().need = *need;
      }
      if (!call.confined || only_granted) continue;
      for (const Target& target : neighbour_targets(call, workload)) try_neighbour(call, target);
    }
    for (const Call& call : simulation_.profile().forbidden) {
      if (!workload.need_of(call) || only_granted) continue;
      for (const Target& target : own_targets(call, workload))
        simulation_.forbidden.push_back(best_result(call, target));
    }
    return std::move(simulation_);
  }

 private:
  CallResult ask(const Call& call, const Target& target) const {
    CallResult result{.call = &call,
                      .target = target,
                      .request = request_for(call, target, simulation_.workload)};
    result.decision = decide_own_call(layers_, result.request);
    result.diagnosis = diagnose(layers_, result.request, result.decision, target.resource.type);
    return result;
  }

  /// Ranks a result: 0 if allowed, 1 if undecided, and more the further a denial is from an Allow.
  static size_t distance(const CallResult& result) {
    if (result.decision.verdict == Verdict::Allow) return 0;
    return result.decision.denied() ? 2 + std::min(result.diagnosis.distance(), SIZE_MAX / 2) : 1;
  }

  template <typename Visit>
  void for_each_grant(const Call& call, const Visit& visit) const {
    for (const Policy* policy : layers_.identity) {
      for (const Statement& statement : policy->statements) {
        if (statement.allows && action_matches(statement, call.action) != Truth::No)
          visit(*policy, statement);
      }
    }
  }

  /// Retries a call that a Deny, a boundary or an SCP blocked, assuming the name or tag that the
  /// blocking statement requires.
  CallResult past_limits(CallResult result) const {
    for (size_t round = 0; round < 4 && result.diagnosis.cause == Diagnosis::Cause::Blocked;
         ++round) {
      Target target = result.target;
      const Statement* limit = result.decision.statement;
      if (limit == nullptr || !assume_resource(target, *limit, *result.call, simulation_.workload))
        break;
      CallResult next = ask(*result.call, target);
      if (distance(next) > distance(result)) break;
      result = std::move(next);
    }
    return result;
  }

  CallResult best_result(const Call& call, const Target& target) const {
    CallResult best = past_limits(ask(call, target));
    for_each_grant(call, [&](const Policy& /*policy*/, const Statement& statement) {
      if (distance(best) == 0) return;
      Target assumed = target;
      if (!assume_resource(assumed, statement, call, simulation_.workload)) return;
      CallResult result = past_limits(ask(call, assumed));
      if (distance(result) < distance(best)) best = std::move(result);
    });
    return best;
  }

  /// Records each statement that allows `call` on another cluster's resource.
  void try_neighbour(const Call& call, const Target& neighbour) {
    for_each_grant(call, [&](const Policy& policy, const Statement& statement) {
      const auto reported = [&](const CallResult& old) {
        return old.call == &call && old.decision.statement == &statement;
      };
      if (std::ranges::any_of(simulation_.cross_cluster, reported)) return;
      Target target = neighbour;
      assume_resource(target, statement, call, simulation_.workload);
      CallResult result{.call = &call, .request = request_for(call, target, simulation_.workload)};
      if (!lets_through(statement, result.request) ||
          decide_own_call(layers_, result.request).denied())
        return;
      result.target = std::move(target);
      result.decision = {.verdict = Verdict::Allow, .policy = &policy, .statement = &statement};
      simulation_.cross_cluster.push_back(std::move(result));
    });
  }

  const Layers& layers_;
  Simulation simulation_;
};

size_t denials(const Simulation& simulation) {
  return static_cast<size_t>(
      std::ranges::count_if(simulation.results, [](const CallResult& result) {
        return result.decision.denied() && result.diagnosis.cause != Diagnosis::Cause::NotGranted;
      }));
}

/// Simulates each candidate cluster, and keeps the one where the fewest granted calls are denied.
Simulation best_simulation(const Role& role, std::vector<WorkloadContext> contexts,
                           bool only_granted) {
  Simulation best;
  for (WorkloadContext& workload : contexts) {
    Simulation simulation = Simulator(role, std::move(workload)).run(only_granted);
    if (best.role == nullptr || denials(simulation) < denials(best)) best = std::move(simulation);
    if (denials(best) == 0) break;
  }
  return best;
}

}  // namespace

const Gap* Simulation::gap_hiding_grants() const {
  if (const Gap* gap = role->gaps.hiding(Hidden::WorkloadPolicy)) return gap;
  const Gap* unread = role->gaps.hiding(Hidden::AttachedPolicy);
  return unread != nullptr && !fits(profile().signatures, role->layers.identity) ? unread : nullptr;
}

bool lets_through(const Statement& statement, const Request& request) {
  return !statement.uncertain &&
         resource_matches(statement, request.resource, request.context) == Truth::Yes &&
         std::ranges::all_of(statement.conditions, [&](const Condition& condition) {
           const Truth holds = condition_holds(condition, request.context);
           return holds == Truth::Yes || (holds == Truth::Maybe && is_caller_key(condition.key));
         });
}

Simulation simulate_granted_calls(const Profile& profile, const Role& role, const Model& model,
                                  const WorkloadOptions& options) {
  return best_simulation(role,
                         possible_contexts(instance_of(profile, role, model, options), role, model,
                                           members_of(model, profile), options),
                         true);
}

std::vector<Simulation> simulate_workloads(std::span<const Role> roles, const Model& model,
                                           const WorkloadOptions& options) {
  std::vector<Simulation> simulations;
  std::map<const Profile*, std::vector<Member>> members;
  for (const Role& role : roles) {
    for (const WorkloadInstance& instance : role.workloads) {
      const auto [known, is_new] = members.try_emplace(instance.profile);
      if (is_new) known->second = members_of(model, *instance.profile);
      simulations.push_back(best_simulation(
          role, possible_contexts(instance, role, model, known->second, options), false));
    }
  }
  return simulations;
}

}  // namespace rolecall
