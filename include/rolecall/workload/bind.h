// Decides which workloads run as which roles.

#pragma once

#include "rolecall/estate/estate.h"
#include "rolecall/workload/options.h"

namespace rolecall {

/// Sets `Role::workloads` from the user's options, from what the code deploys, and from each role's
/// policies. `roles` are those of `estate`, or further grouped ones.
void bind_workloads(std::span<Role> roles, const Estate& estate, const WorkloadOptions& options);

}  // namespace rolecall
