#pragma once

#include <string>
#include <string_view>

#include "stack.h"

namespace rolecall {

/// Terraform's name for a type such as `aws:iam/role:Role` or `aws:iam:Role`; empty if it has none.
std::string_view pulumi_type(std::string_view token, Maker& maker);

}  // namespace rolecall
