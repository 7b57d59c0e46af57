#pragma once

// Proves a change to a unit's files on the unit before and after it. Each function returns why the
// change is not safe, in words that follow "not fixed, as", or nothing if it is.

#include <set>

#include "rolecall/checks/checks.h"

namespace rolecall {

/// The unit must have the same policies, none may change but by gaining these actions, and other
/// code must see what it saw.
std::string objection_to_meaning(const Analysis& before, const Model& after,
                                 const std::set<std::string>& gains);

/// No policy may grow past one of IAM's limits. The two must have the same policies.
std::string objection_to_size(const Model& before, const Model& after);

/// No rule may report more than it did.
std::string objection_to_findings(std::span<const Finding> before, std::span<const Finding> after);

}  // namespace rolecall
