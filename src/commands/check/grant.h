#pragma once

// Compares the statements behind a finding with those that a baseline recorded for it.

#include "rolecall/syntax/draft.h"

namespace rolecall {

/// Whether it is certain that the statements of `grant` allow nothing that `recorded` does not.
bool is_no_wider(const std::vector<Draft>& grant, const std::vector<Draft>& recorded);

}  // namespace rolecall
