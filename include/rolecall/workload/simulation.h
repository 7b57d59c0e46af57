#pragma once

// The roll call: every call of a workload, made on paper against a role.

#include "rolecall/workload/diagnosis.h"
#include "rolecall/workload/target.h"

namespace rolecall {

/// One call on one resource.
struct CallResult {
  const Call* call = nullptr;
  Need need = Need::Always;
  Target target;
  Request request;
  Decision decision;
  Diagnosis diagnosis;
};

struct Simulation {
  const Role* role = nullptr;
  WorkloadContext workload;
  std::vector<CallResult> results;
  /// Confined calls that succeed in another cluster: one for each statement that lets them.
  std::vector<CallResult> cross_cluster;
  /// The answers to the calls that the profile forbids.
  std::vector<CallResult> forbidden;

  const Profile& profile() const { return *workload.profile; }
  /// The gap that probably hides the workload's own grants, if there is one.
  const Gap* blinding_gap() const;
  bool is_blind() const { return blinding_gap() != nullptr; }
};

/// A roll of only those calls that some statement names, and without neighbours. Quick for a policy
/// that has few of them.
Simulation simulate_granted_calls(const Profile& profile, const Role& role, const Model& model,
                                  const WorkloadOptions& options);

/// Whether the Allow applies for certain, but for its conditions on the caller: if the role's own
/// calls pass those, so does this request.
bool lets_through(const Statement& statement, const Request& request);

/// A roll for each workload that is bound to each role. They view `roles` and
/// `model`.
std::vector<Simulation> simulate_workloads(std::span<const Role> roles, const Model& model,
                                           const WorkloadOptions& options);

}  // namespace rolecall
