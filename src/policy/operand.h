#pragma once

#include "rolecall/policy/policy.h"

namespace rolecall {

/// Turns the `${...}` in `text` into variables and literals. `globs`: the text is a pattern.
Operand with_variables(const Value& node, std::string_view text, bool globs);

}  // namespace rolecall
