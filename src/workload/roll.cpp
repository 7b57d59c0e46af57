#include "rolecall/workload/roll.h"

#include "instance.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"

namespace rolecall {
namespace {

class RollTaker {
 public:
  RollTaker(const Role& role, WorkloadContext workload)
      : layers_(role.layers), roll_{&role, std::move(workload)} {}

  Roll take(bool only_granted) && {
    const WorkloadContext& workload = roll_.workload;
    for (const Call& call : roll_.profile().calls) {
      const auto need = workload.need_of(call);
      if (!need ||
          (only_granted && call.known != nullptr && !grants(layers_.identity, *call.known)))
        continue;
      for (const Target& target : own_targets(call, workload)) {
        roll_.answers.push_back(best_answer(call, target));
        roll_.answers.back().need = *need;
      }
      if (!call.confined || only_granted) continue;
      for (const Target& target : neighbour_targets(call, workload)) try_neighbour(call, target);
    }
    for (const Call& call : roll_.profile().forbidden) {
      if (!workload.need_of(call) || only_granted) continue;
      for (const Target& target : own_targets(call, workload))
        roll_.forbidden.push_back(best_answer(call, target));
    }
    return std::move(roll_);
  }

 private:
  Answer ask(const Call& call, const Target& target) const {
    Answer answer{
        .call = &call, .target = target, .request = request_for(call, target, roll_.workload)};
    answer.decision = decide_own_call(layers_, answer.request);
    answer.diagnosis = diagnose(layers_, answer.request, answer.decision, target.resource.type);
    return answer;
  }

  static size_t distance(const Answer& answer) {
    if (answer.decision.verdict == Verdict::Allow) return 0;
    return answer.decision.denied() ? 2 + std::min(answer.diagnosis.distance(), SIZE_MAX / 2) : 1;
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

  /// A Deny, a boundary or an SCP may ask for a name or a tag too.
  Answer past_limits(Answer answer) const {
    for (size_t round = 0; round < 4 && answer.diagnosis.cause == Diagnosis::Cause::Blocked;
         ++round) {
      Target target = answer.target;
      const Statement* limit = answer.decision.statement;
      if (limit == nullptr || !adapt(target, *limit, *answer.call, roll_.workload)) break;
      Answer next = ask(*answer.call, target);
      if (distance(next) > distance(answer)) break;
      answer = std::move(next);
    }
    return answer;
  }

  Answer best_answer(const Call& call, const Target& target) const {
    Answer best = past_limits(ask(call, target));
    for_each_grant(call, [&](const Policy& /*policy*/, const Statement& statement) {
      if (distance(best) == 0) return;
      Target adapted = target;
      if (!adapt(adapted, statement, call, roll_.workload)) return;
      Answer answer = past_limits(ask(call, adapted));
      if (distance(answer) < distance(best)) best = std::move(answer);
    });
    return best;
  }

  void try_neighbour(const Call& call, const Target& neighbour) {
    for_each_grant(call, [&](const Policy& policy, const Statement& statement) {
      const auto reported = [&](const Answer& old) {
        return old.call == &call && old.decision.statement == &statement;
      };
      if (std::ranges::any_of(roll_.trespasses, reported)) return;
      Target target = neighbour;
      adapt(target, statement, call, roll_.workload);
      Answer answer{.call = &call, .request = request_for(call, target, roll_.workload)};
      if (!lets_through(statement, answer.request) ||
          decide_own_call(layers_, answer.request).denied())
        return;
      answer.target = std::move(target);
      answer.decision = {.verdict = Verdict::Allow, .policy = &policy, .statement = &statement};
      roll_.trespasses.push_back(std::move(answer));
    });
  }

  const Layers& layers_;
  Roll roll_;
};

size_t denials(const Roll& roll) {
  return static_cast<size_t>(std::ranges::count_if(roll.answers, [](const Answer& answer) {
    return answer.decision.denied() && answer.diagnosis.cause != Diagnosis::Cause::NotGranted;
  }));
}

/// A policy that names several clusters is judged for the one that it suits best.
Roll best_roll(const Role& role, std::vector<WorkloadContext> contexts, bool only_granted) {
  Roll best;
  for (WorkloadContext& workload : contexts) {
    Roll roll = RollTaker(role, std::move(workload)).take(only_granted);
    if (best.role == nullptr || denials(roll) < denials(best)) best = std::move(roll);
    if (denials(best) == 0) break;
  }
  return best;
}

}  // namespace

const Gap* Roll::blinding_gap() const {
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

Roll take_granted_roll(const Profile& profile, const Role& role, const Model& model,
                       const WorkloadOptions& options) {
  return best_roll(role,
                   possible_contexts(instance_of(profile, role, model, options), role, model,
                                     members_of(model, profile), options),
                   true);
}

std::vector<Roll> take_rolls(std::span<const Role> roles, const Model& model,
                             const WorkloadOptions& options) {
  std::vector<Roll> rolls;
  std::map<const Profile*, std::vector<Member>> members;
  for (const Role& role : roles) {
    for (const WorkloadInstance& instance : role.workloads) {
      const auto [known, is_new] = members.try_emplace(instance.profile);
      if (is_new) known->second = members_of(model, *instance.profile);
      rolls.push_back(
          best_roll(role, possible_contexts(instance, role, model, known->second, options), false));
    }
  }
  return rolls;
}

}  // namespace rolecall
