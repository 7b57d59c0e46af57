#pragma once

// `rolecall diff`.

#include "rolecall/engine/surroundings.h"
#include "rolecall/eval/compare.h"

namespace rolecall {

struct Difference {
  std::array<Estate, 2> sides;  // which the comparison views
  Comparison comparison;
};

/// Each name is a file, a Terraform module's folder, or `REV:path` in git. Templates and modules
/// are compared role by role, so a grant that moves to another role is a gain. Throws `Error`.
Difference compare_files(const std::string& before, const std::string& after,
                         const Surroundings& surroundings);

}  // namespace rolecall
