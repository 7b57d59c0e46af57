// Simulates every call of a workload against its role's policies. The results are what the roll
// call table prints, and what the workload rules check.

#pragma once

#include "rolecall/workload/diagnosis.h"
#include "rolecall/workload/target.h"

namespace rolecall {

/// The result of one call on one resource.
struct CallResult {
  const Call* call = nullptr;
  Need need = Need::Always;
  Target target;
  Request request;
  Decision decision;
  Diagnosis diagnosis;
};

/// The results of one workload on one role.
struct Simulation {
  const Role* role = nullptr;
  WorkloadContext workload;
  std::vector<CallResult> results;
  /// Calls that should be limited to the cluster (`Call::confined`) but are allowed on another
  /// cluster's resources. There is one result for each call and each statement that allows it.
  std::vector<CallResult> cross_cluster;
  /// The results of the calls that the profile forbids.
  std::vector<CallResult> forbidden;

  const Profile& profile() const { return *workload.profile; }
  /// The gap that probably hides the workload's own grants, if there is one.
  const Gap* gap_hiding_grants() const;
  bool grants_are_hidden() const { return gap_hiding_grants() != nullptr; }
};

/// Simulates only the calls that some Allow statement covers, and skips cross-cluster and forbidden
/// calls. This is fast for a policy that grants few of the workload's calls.
Simulation simulate_granted_calls(const Profile& profile, const Role& role, const Model& model,
                                  const WorkloadOptions& options);

/// Whether the Allow statement's Resource and conditions certainly match `request`. An undecided
/// condition on the caller, such as aws:SourceVpc, counts as met: if the role's usual calls pass
/// it, so does this request. The action is not compared.
bool lets_through(const Statement& statement, const Request& request);

/// Returns a simulation for each workload of each role. They point into `roles` and `model`.
std::vector<Simulation> simulate_workloads(std::span<const Role> roles, const Model& model,
                                           const WorkloadOptions& options);

}  // namespace rolecall
