// Recognises which workload a policy was written for, from the actions and markers in it.

#pragma once

#include "rolecall/eval/decide.h"
#include "rolecall/workload/registry.h"

namespace rolecall {

/// Whether the Allow statements of `policies`, together, fit one of the signatures.
bool fits(const std::vector<Signature>& signatures, const Policies& policies);

/// The workloads that one of `policies` is written for.
std::vector<const Profile*> recognise(const Policies& policies, const ProfileRegistry& profiles);

/// Whether `policy` could be one of several policies of the workload's role: it grants some of the
/// workload's calls, and little else.
bool could_be_part(const Policy& policy, const Profile& profile,
                   const std::vector<std::string>& features);

/// Whether an Allow statement covers `action`, whatever its resources and conditions.
bool grants(const Policies& policies, const catalog::Action& action);

}  // namespace rolecall
