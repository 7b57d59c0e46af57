// Compares the statements behind a finding with those that a baseline recorded for it.

#pragma once

#include "rolecall/syntax/editable_value.h"

namespace rolecall {

/// Whether it is certain that the statements of `grant` allow nothing that `recorded` does not.
bool is_no_wider(const std::vector<EditableValue>& grant,
                 const std::vector<EditableValue>& recorded);

}  // namespace rolecall
