#pragma once

// The roll call: every call of a workload, made on paper against a role.

#include "rolecall/workload/diagnosis.h"
#include "rolecall/workload/target.h"

namespace rolecall {

/// One call on one resource.
struct Answer {
  const Call* call = nullptr;
  Need need = Need::Always;
  Target target;
  Request request;
  Decision decision;
  Diagnosis diagnosis;
};

struct Roll {
  const Role* role = nullptr;
  WorkloadContext workload;
  std::vector<Answer> answers;
  /// Confined calls that succeed in another cluster: one for each statement that lets them.
  std::vector<Answer> trespasses;
  /// The answers to the calls that the profile forbids.
  std::vector<Answer> forbidden;

  const Profile& profile() const { return *workload.profile; }
  /// The gap that probably hides the workload's own grants, if there is one.
  const Gap* blinding_gap() const;
  bool is_blind() const { return blinding_gap() != nullptr; }
};

/// A roll of only those calls that some statement names, and without neighbours. Quick for a policy
/// that has few of them.
Roll take_granted_roll(const Profile& profile, const Role& role, const Model& model,
                       const WorkloadOptions& options);

/// Whether the Allow applies for certain, but for its conditions on the caller: if the role's own
/// calls pass those, so does this request.
bool lets_through(const Statement& statement, const Request& request);

/// A roll for each workload that is bound to each role. They view `roles` and
/// `model`.
std::vector<Roll> take_rolls(std::span<const Role> roles, const Model& model,
                             const WorkloadOptions& options);

}  // namespace rolecall
