// Declares the rules, and the list that they add findings to. Most files in this folder hold one
// rule or a few related ones. Their documentation is in rules/checks/.

#pragma once

#include <deque>

#include "rolecall/checks/checks.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {

/// Collects the findings of one unit, and counts the checks that gaps left undecided.
class Findings {
 public:
  /// The returned reference stays valid when more findings are added.
  Finding& add(std::string_view rule, Span span, std::string message) {
    return all_.emplace_back(rule, span, std::move(message));
  }
  std::deque<Finding>& all() { return all_; }

  /// A rule calls this before reporting something that `gap` could make false. If `gap` is not
  /// null, it counts the check as undecided and returns true, and the rule must report nothing.
  bool leave_undecided(const Gap* gap) {
    undecided_ += gap == nullptr ? 0 : 1;
    return gap != nullptr;
  }
  size_t undecided() const { return undecided_; }

 private:
  std::deque<Finding> all_;
  size_t undecided_ = 0;
};

/// Drops general findings that yield to a more specific one, merges the findings of one rule on one
/// statement, and gives each finding its identity.
std::vector<Finding> one_per_statement(Findings& findings, const Model& model);

// On each policy.
void check_grammar(const Document& document, const Analysis& analysis, Findings& findings);
void check_actions(const Document& document, const Analysis& analysis, Findings& findings);
void check_dead_grants(const Document& document, const Analysis& analysis, Findings& findings);
void check_mixed(const Document& document, const Analysis& analysis, Findings& findings);

void check_document(const Document& document, const Analysis& analysis, Findings& findings);
void check_arns(const Document& document, const Analysis& analysis, Findings& findings);
void check_conditions(const Document& document, const Analysis& analysis, Findings& findings);
void check_principals(const Document& document, const Analysis& analysis, Findings& findings);
void check_entrances(const Document& document, const Analysis& analysis, Findings& findings);
void check_policy_dangers(const Document& document, const Analysis& analysis, Findings& findings);
void check_broad_access(const Document& document, const Analysis& analysis, Findings& findings);

// On the whole model.
void check_clusters(const Analysis& analysis, Findings& findings);
void check_access_entries(const Analysis& analysis, Findings& findings);
void check_add_ons(const Analysis& analysis, Findings& findings);
void check_admission(const Analysis& analysis, Findings& findings);
void check_escalation(const Analysis& analysis, Findings& findings);

// On each role.
void check_role_trust(const Role& role, const Analysis& analysis, Findings& findings);
void check_role_dangers(const Role& role, const Analysis& analysis, Findings& findings);
void check_node_role(const Role& role, const Analysis& analysis, Findings& findings);
void check_inline_size(const Role& role, const Analysis& analysis, Findings& findings);

// On each workload of each role.
void check_retagging(const Simulation& simulation, const Analysis& analysis, Findings& findings);
void check_forbidden(const Simulation& simulation, const Analysis& analysis, Findings& findings);
void check_denials(const Simulation& simulation, const Analysis& analysis, Findings& findings);
void check_missing_calls(const Simulation& simulation, const Analysis& analysis,
                         Findings& findings);
void check_undecided(const Simulation& simulation, const Analysis& analysis, Findings& findings);
void check_reach(const Simulation& simulation, const Analysis& analysis, Findings& findings);
void check_unneeded_writes(const Simulation& simulation, const Analysis& analysis,
                           Findings& findings);

/// The place of the grant that makes the role an administrator of the account. Empty if there is
/// none, or if the role's permissions boundary cannot be read.
Span admin_grant(const Role& role, const Analysis& analysis);

/// Whether to report the result as "not granted", rather than as a mistake in some statement.
bool counts_as_missing(const CallResult& result, const Simulation& simulation);

}  // namespace rolecall
