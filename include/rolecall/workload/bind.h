// Decides which workloads run as which roles.

#pragma once

#include "rolecall/model/model.h"
#include "rolecall/workload/options.h"

namespace rolecall {

/// Sets `Role::workloads` from the user's options, from what the code deploys, and from each role's
/// policies. `roles` are the roles of `model`, or extra roles grouped from loose policy files.
void bind_workloads(std::span<Role> roles, const Model& model, const WorkloadOptions& options);

}  // namespace rolecall
