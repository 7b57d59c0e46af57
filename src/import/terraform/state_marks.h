// Finds the sensitive values in plans and state that have an unexpected shape: an old version, a
// fragment extracted with jq, or a list of several. Such files are searched for policies like any
// JSON, but may hold secrets.

#pragma once

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Whether the object's keys show it to be a plan, state, or one of their resources or outputs.
bool is_part_of_state(const Value& node);

/// Returns the sensitivity marks for `item`, a child of `parent`: `true` if all of it is sensitive,
/// or else a value that says which parts are, as `sensitive_values` does. `parent_marks` is this
/// function's result for `parent`.
const Value& sensitivity_of(const Value& item, const Value& parent, const Value& parent_marks);

}  // namespace rolecall
