// Parses IAM policy variables, such as `${aws:username}`, in resources and condition values.

#pragma once

#include "rolecall/policy/policy.h"

namespace rolecall {

/// Builds an operand in which each policy variable is a symbol, and `${*}`, `${?}` and `${$}` are
/// literal characters. `globs` says that `text` is a wildcard pattern, so those need escaping.
Operand with_variables(const Value& node, std::string_view text, bool globs);

}  // namespace rolecall
