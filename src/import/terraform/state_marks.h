#pragma once

// Plans and state that come in another shape than their tool prints: an old version, a part that
// jq cut out, a list of several. They are searched for policies like any JSON, but hold secrets.

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Whether the object's keys show it to be a plan, state, or one of their resources or outputs.
bool is_part_of_state(const Value& node);

/// What marks `item` of `parent` as sensitive: true, or the same shape with true for some parts.
/// `parent_marks` is the result for `parent`.
const Value& sensitivity_of(const Value& item, const Value& parent, const Value& parent_marks);

}  // namespace rolecall
