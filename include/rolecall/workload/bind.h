// Decides which workloads run as which roles.

#pragma once

#include "rolecall/model/model.h"
#include "rolecall/workload/options.h"

namespace rolecall {

/// Sets `Role::workloads` from the user's options, from what the code deploys, and from each role's
/// policies. `roles` are those of `model`, or further grouped ones.
void bind_workloads(std::span<Role> roles, const Model& model, const WorkloadOptions& options);

}  // namespace rolecall
