// Merges the findings of all units into one list without duplicates.

#pragma once

#include "check_unit.h"

namespace rolecall {

/// Moves the findings out of `results`, which has an entry for each of `units`, and sorts them. It
/// drops duplicates, findings in files that the user did not ask about, and a called module's
/// findings that depend on how its callers deploy it.
std::vector<Finding> thin_findings(std::span<const UnitSpec> units, std::span<UnitResult> results);

}  // namespace rolecall
