// Compares two trees, unit by unit.

#pragma once

#include "sides.h"

namespace rolecall {

/// Only the units that read a changed file are loaded on both sides. A unit that cannot be loaded
/// is a doubt. Throws `Error` if a configuration is invalid.
Difference compare_trees(Side& old_side, Side& new_side, const Changes& changes);

}  // namespace rolecall
