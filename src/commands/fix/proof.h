// The checks that prove an edit safe, by comparing a unit before and after it. Each returns why the
// edit is unsafe, worded to follow "not fixed, as", or an empty string if it is safe.

#pragma once

#include <set>

#include "rolecall/checks/checks.h"

namespace rolecall {

/// The unit must keep the same policies, and they may change only by gaining the actions in
/// `gains`. Code that refers to a policy, such as `statement[0]`, must get the same value.
std::string objection_to_meaning(const Analysis& before, const Model& after,
                                 const std::set<std::string>& gains);

/// No policy may grow past an IAM size limit. Both models must have the same policies and roles,
/// which `objection_to_meaning` checks.
std::string objection_to_size(const Model& before, const Model& after);

/// No rule may report more than it did.
std::string objection_to_findings(std::span<const Finding> before, std::span<const Finding> after);

}  // namespace rolecall
