#pragma once

#include "rolecall/finding/finding.h"

namespace rolecall {

/// Sorts the findings. Each file of a role brings those that concern it, and a module is seen both
/// alone and through its callers, so some arrive twice. The most severe stays, with the other's
/// fixes.
void drop_repeats(std::vector<Finding>& findings);

}  // namespace rolecall
