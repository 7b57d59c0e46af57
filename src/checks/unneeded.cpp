// Reports write actions that a controller's dedicated role grants but that the controller never
// calls (unneeded-write).

#include "fixes.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/match.h"
#include "rules.h"

namespace rolecall {
namespace {

/// Finds the writes that none of a role's workloads use, and that no unconditional Deny blocks.
class Surplus {
 public:
  Surplus(const Role& role, const Analysis& analysis) {
    for (const Simulation* simulation : analysis.simulations_of(role))
      profiles_.push_back(&simulation->profile());
    for_each_policy(role.layers, [&](Layer layer, const Policy& policy) {
      for (const Statement& statement : policy.statements) {
        const bool outright =
            !statement.allows && statement.conditions.empty() && statement.on_every_resource();
        if (outright && layer != Layer::Resource) denies_.push_back(&statement);
      }
    });
  }

  const std::vector<const Profile*>& profiles() const { return profiles_; }

  bool is_used(const catalog::Action& action) const {
    return std::ranges::any_of(profiles_,
                               [&](const Profile* profile) { return profile->knows(action); });
  }

  bool is_surplus(const catalog::Action& action) const {
    return !action.is_read() && !is_used(action) &&
           std::ranges::none_of(denies_,
                                [&](const Statement* deny) { return deny->covers(action); });
  }

  /// Describes the unneeded writes that `pattern` grants, for a message. Empty if there are none.
  std::string describe(const ActionPattern& pattern) const {
    const catalog::Action* example = nullptr;
    size_t count = 0;
    for (const catalog::Action& action : pattern.candidates) {
      if (!pattern.covers(action) || !is_surplus(action)) continue;
      if (example == nullptr ||
          (action.name().contains(":Delete") && !example->name().contains(":Delete")))
        example = &action;
      ++count;
    }
    if (count == 0 || pattern.exact) return std::string(count == 0 ? "" : example->name());
    return format_text("{} ({}, such as {})", pattern.text, pluralise(count, "write"),
                       example->name());
  }

 private:
  std::vector<const Profile*> profiles_;
  std::vector<const Statement*> denies_;
};

/// Whether most of the policy is unrelated to the workloads, which suggests a role with several
/// jobs.
bool is_shared(const Policy& policy, const Surplus& surplus) {
  size_t strangers = 0;
  size_t total = 0;
  for (const Statement& statement : policy.statements) {
    for (const ActionPattern& pattern : statement.actions.items) {
      ++total;
      if (pattern.exact && !pattern.candidates.empty() && !surplus.is_used(pattern.candidates[0]))
        ++strangers;
    }
  }
  return strangers > 20 && strangers * 2 > total;
}

void report_surplus(const Policy& policy, const Statement& statement, const Surplus& surplus,
                    Severity severity, const Analysis& analysis, Findings& findings) {
  std::vector<std::string> names;
  std::vector<const ActionPattern*> patterns;
  std::vector<std::string> needed;  // the actions in `patterns` that the workloads do use
  for (const ActionPattern& pattern : statement.actions.items) {
    std::string name = statement.actions.negated ? "" : surplus.describe(pattern);
    if (name.empty()) continue;
    names.push_back(std::move(name));
    patterns.push_back(&pattern);
    for (const catalog::Action& action : pattern.candidates) {
      if (surplus.is_used(action) && pattern.covers(action)) add_unique(needed, action.name());
    }
  }
  if (statement.actions.negated) names.emplace_back("every write that NotAction does not list");
  if (names.empty()) return;
  Finding& finding = findings.add(
      "unneeded-write", patterns.empty() ? statement.span_for(nullptr) : patterns[0]->node->span,
      format_text("the policy grants {}, which {} never calls", join_words(names),
                  surplus.profiles()[0]->title));
  finding.at(severity).advise(
      "grant only the writes that it makes; give other jobs a role of their own");
  for (const ActionPattern* pattern : patterns) finding.actions.emplace_back(pattern->text);
  offer_actions(finding, policy, statement, patterns, needed, analysis);
}

}  // namespace

void check_unneeded_writes(const Simulation& simulation, const Analysis& analysis,
                           Findings& findings) {
  const Surplus surplus(*simulation.role, analysis);
  const auto& profiles = surplus.profiles();
  // Once for each role, and not for a role that is meant to be shared, as a node's is.
  if (profiles[0] != &simulation.profile() || !std::ranges::all_of(profiles, &Profile::dedicated))
    return;
  for (const Policy* policy : simulation.role->layers.identity) {
    const Severity severity = is_shared(*policy, surplus) ? Severity::Note : Severity::Warning;
    for (const Statement& statement : policy->statements) {
      if (statement.allows)
        report_surplus(*policy, statement, surplus, severity, analysis, findings);
    }
  }
}

}  // namespace rolecall
