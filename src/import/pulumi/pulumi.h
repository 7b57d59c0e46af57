// What the readers of Pulumi programs, previews and state have in common.

#pragma once

#include <string>
#include <string_view>

#include "../stack/stack.h"

namespace rolecall {

/// The key that marks an object of Pulumi's output as a secret, or another special value.
constexpr std::string_view kPulumiSignature = "4dabf18193072939515e22adb298388d";

/// Terraform's name for a type such as `aws:iam/role:Role` or `aws:iam:Role`; empty if it has none.
std::string_view pulumi_type(std::string_view token, ValueArena& arena);

}  // namespace rolecall
