// Compares the two versions of one unit.

#pragma once

#include "rolecall/project/loader.h"
#include "sides.h"

namespace rolecall {

/// A unit on each side. It may be missing on one.
struct UnitPair {
  std::optional<UnitSpec> old_spec;
  std::optional<UnitSpec> new_spec;
};

struct UnitDifference {
  Difference difference;
  /// The other files that a module reads, as paths on the new side. It has compared them.
  std::vector<Path> covered_files;
};

/// Threads may call it at once. Throws `Error`.
UnitDifference compare_unit(const UnitPair& pair, Side& old_side, Side& new_side);

/// The unit's file, or its module's folder.
Place place_of(const UnitSpec& spec);

}  // namespace rolecall
