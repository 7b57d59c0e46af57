// Reports workload calls that a statement grants but that are still denied, because of its
// conditions or Resource, or by a Deny, a boundary or an SCP.

#include "fixes.h"
#include "rolecall/checks/explain.h"
#include "rules.h"

namespace rolecall {
namespace {

using Cause = Diagnosis::Cause;
using Group = std::vector<const CallResult*>;

std::string_view rule_for(Cause cause) {
  switch (cause) {
    case Cause::NeverPasses: return "condition-never-passes";
    case Cause::TagMissing: return "tag-not-on-resource";
    case Cause::ResourceMismatch: return "resource-never-matches";
    case Cause::Blocked: return "call-blocked";
    default: return "condition-fails";
  }
}

/// Whether the denial holds whatever the real resources turn out to be.
bool is_certain(const CallResult& result) {
  const Diagnosis& diagnosis = result.diagnosis;
  switch (diagnosis.cause) {
    case Cause::NeverPasses: return true;
    case Cause::Blocked: {
      const Statement* limit = result.decision.statement;
      const bool outright =
          limit == nullptr || (limit->conditions.empty() && limit->on_every_resource());
      return result.need == Need::Always && (outright || result.target.described());
    }
    case Cause::ResourceMismatch: {
      const catalog::Action* action = result.call->known;
      const auto& resources = diagnosis.statement->resources;
      const bool impossible = action != nullptr && !resources.negated &&
                              std::ranges::none_of(resources.items, [&](const Operand& resource) {
                                return may_act_on(*action, resource.text);
                              });
      return result.request.resource == "*" || result.target.described() || impossible;
    }
    default: return result.target.described();
  }
}

void report_denial(const Group& group, const Simulation& simulation, const Analysis& analysis,
                   Findings& findings) {
  const CallResult& first = *group[0];
  const Statement& statement = *first.diagnosis.statement;
  const Explanation told = explain(first, simulation.workload);
  std::vector<std::string> actions;
  std::vector<std::string> elsewhere;
  const bool has_unread_policy = simulation.role->gaps.could_hide(Hidden::AttachedPolicy);
  for (const CallResult* result : group) {
    add_unique(actions, result->call->action);
    if (result->target.described() && result->request.resource != first.request.resource &&
        elsewhere.size() < 100) {
      add_unique(elsewhere, result->target.description());
    }
  }
  Finding& finding =
      findings.add(rule_for(first.diagnosis.cause), statement.span_for(first.call->known),
                   format_text("{} will be denied {}: {}", simulation.profile().title,
                               join_words(actions), told.reason));
  if (!elsewhere.empty())
    finding.message += "; the same goes for " + join_words(elsewhere, "and", 3);
  finding.at(Severity::Warning)
      .label(first.diagnosis.cause == Cause::Blocked ? "granted here" : "granted only here")
      .advise(told.help);
  finding.actions = std::move(actions);
  for (const CallResult* result : group) {
    if (finding.related.size() < 8)
      finding.also(statement.span_for(result->call->known), "and here");
    if (!result->call->effect.empty()) add_unique(finding.effects, result->call->effect);
    if (is_certain(*result) && result->need != Need::OptIn && !has_unread_policy)
      finding.at(Severity::Error);
  }
  finding.also(told.span, told.label).also(first.target.resource.span, "described here");
  if (!is_certain(first)) finding.assume(default_assumed(first, simulation.workload));
  if (has_unread_policy) finding.assume("the role's policies that cannot be read do not grant it");
  offer_split(finding, *first.diagnosis.policy, statement, analysis);
}

}  // namespace

void check_denials(const Simulation& simulation, const Analysis& analysis, Findings& findings) {
  std::vector<Group> groups;
  for (const CallResult& result : simulation.results) {
    if (!result.decision.denied() || counts_as_missing(result, simulation)) continue;
    Group* group = find_first(groups, [&](const Group& other) {
      const Diagnosis& known = other[0]->diagnosis;
      return known.cause == result.diagnosis.cause &&
             known.statement == result.diagnosis.statement &&
             (known.cause != Cause::ResourceMismatch ||
              other[0]->target.shape == result.target.shape) &&
             (known.cause != Cause::Blocked || other[0]->decision.policy == result.decision.policy);
    });
    (group != nullptr ? *group : groups.emplace_back()).push_back(&result);
  }
  const Gap* unread = simulation.grants_are_hidden()
                          ? simulation.role->gaps.hiding(Hidden::AttachedPolicy)
                          : nullptr;
  for (const Group& group : groups) {
    if (!findings.leave_undecided(unread)) report_denial(group, simulation, analysis, findings);
  }
}

}  // namespace rolecall
