#pragma once

// What a pipeline gives by mistake in place of the output of `terraform show -json`. None of it
// holds a policy, so without these tests a gate would pass for ever.

#include "rolecall/syntax/value.h"

namespace rolecall {

bool is_binary_plan(std::string_view start);

/// If the text is such a form, what it is and what to give instead. Else empty.
std::string wrong_kind_of_plan(const Source& source);
/// The same for what only the parsed document shows.
std::string wrong_kind_of_plan(const Value& root);

}  // namespace rolecall
