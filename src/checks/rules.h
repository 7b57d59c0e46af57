#pragma once

// Each file in this folder holds one rule or a close family. rules/checks/ has their pages.

#include <deque>

#include "rolecall/checks/checks.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {

class Findings {
 public:
  /// The reference stays valid.
  Finding& add(std::string_view rule, Span span, std::string message) {
    return all_.emplace_back(rule, span, std::move(message));
  }
  std::deque<Finding>& all() { return all_; }

  /// A rule calls this in place of `add` when `gap` could make its finding false. Unless `gap` is
  /// null, the check counts as undecided, and the rule must report nothing.
  bool leave_undecided(const Gap* gap) {
    undecided_ += gap == nullptr ? 0 : 1;
    return gap != nullptr;
  }
  size_t undecided() const { return undecided_; }

 private:
  std::deque<Finding> all_;
  size_t undecided_ = 0;
};

/// Drops the findings that yield to another, joins what one rule says of one statement, and gives
/// each finding its identity.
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

/// Where the role is granted what makes it an administrator of the account; no span if it is not.
Span admin_grant(const Role& role, const Analysis& analysis);

/// Whether the answer is best told as "not granted" and not as a fault in some statement.
bool counts_as_missing(const CallResult& result, const Simulation& simulation);

}  // namespace rolecall
