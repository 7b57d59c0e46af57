// Generates least-privilege statements and policies for a workload's calls.

#pragma once

#include "rolecall/syntax/editable_value.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// The feature by which the user says that a workload is given its cluster's name, and so sets its
/// optional tags. Generated policies can then require those tags.
inline constexpr std::string_view kClusterTagFeature = "cluster-tag";

/// The narrowest ARN patterns that cover the resources of `result`'s call in the role's clusters.
/// If `beside` is given, its ARNs may supply the partition, the region and the account.
std::vector<std::string> narrowest_resources(const CallResult& result, const Simulation& simulation,
                                             const Statement* beside = nullptr);

/// Statements that allow these calls and as little else as possible. Reads come first, and never
/// share a statement with writes.
std::vector<EditableValue> least_statements(const std::vector<const CallResult*>& results,
                                            const Simulation& simulation);

/// A policy that allows every call of the simulated workloads, except opt-in ones. The simulated
/// role need not have any policy yet.
EditableValue least_policy(const std::vector<Simulation>& simulations);

}  // namespace rolecall
