#pragma once

// The least grants for a workload's calls.

#include "rolecall/syntax/editable_value.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// Says that a workload is told its cluster's name, and so sets its optional tags.
inline constexpr std::string_view kClusterTagFeature = "cluster-tag";

/// The narrowest patterns that cover the resources of the answer's call in the role's clusters.
/// The ARNs of `beside`, if it is given, may tell the region and the account.
std::vector<std::string> narrowest_resources(const CallResult& result, const Simulation& simulation,
                                             const Statement* beside = nullptr);

/// Statements that allow these calls and as little else as they can; reads first, and apart.
std::vector<EditableValue> least_statements(const std::vector<const CallResult*>& results,
                                            const Simulation& simulation);

/// For every call that each roll's workload needs. The rolls may be of a role with no policy.
EditableValue least_policy(const std::vector<Simulation>& simulations);

}  // namespace rolecall
