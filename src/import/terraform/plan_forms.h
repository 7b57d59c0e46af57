// Detects files that a pipeline passes by mistake instead of `terraform show -json` output, such as
// a binary plan. No policy can be read from them, so a CI check would otherwise always pass.

#pragma once

#include "rolecall/syntax/value.h"

namespace rolecall {

bool is_binary_plan(std::string_view start);

/// If the file is such a mistake, returns a message that says what it is and what to pass instead.
/// Otherwise returns an empty string.
std::string wrong_kind_of_plan(const Source& source);
/// The same for mistakes that show only after parsing, such as an encrypted or failed plan.
std::string wrong_kind_of_plan(const Value& root);

}  // namespace rolecall
