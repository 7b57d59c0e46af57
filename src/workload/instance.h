// Works out the release, mode and features of a workload on one role.

#pragma once

#include "rolecall/model/model.h"
#include "rolecall/workload/options.h"

namespace rolecall {

/// `modes`: the names of those that the code shows for the role. The user's options come before
/// them, and the role's policies after.
WorkloadInstance instance_of(const Profile& profile, const Role& role, const Model& model,
                             const WorkloadOptions& options,
                             std::span<const std::string_view> modes = {});

}  // namespace rolecall
