// Joins the findings of all units into one list that says each thing once.

#pragma once

#include "check_unit.h"

namespace rolecall {

/// Takes the findings out of `results`, which has an entry for each of `units`, and sorts them. It
/// drops those that are about files that nobody asked for, those that a module's callers settle,
/// and repeats.
std::vector<Finding> thin_findings(std::span<const UnitSpec> units, std::span<UnitResult> results);

}  // namespace rolecall
