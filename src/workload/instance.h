// Works out the release, mode and features of a workload on one role.

#pragma once

#include "rolecall/model/model.h"
#include "rolecall/workload/options.h"

namespace rolecall {

/// `modes` names the modes that the code shows for the role. A mode in the user's options overrides
/// them. If neither gives one, the role's policies decide.
WorkloadInstance instance_of(const Profile& profile, const Role& role, const Model& model,
                             const WorkloadOptions& options,
                             std::span<const std::string_view> modes = {});

}  // namespace rolecall
