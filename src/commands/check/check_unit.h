// Runs the rules on one unit.

#pragma once

#include "rolecall/checks/checks.h"
#include "rolecall/project/loader.h"
#include "suppressions.h"

namespace rolecall {

/// What is kept of a unit once it has been checked. It views none of the unit's memory.
struct UnitResult {
  std::vector<Finding> findings;
  std::vector<RollTable> roll_tables;
  std::vector<std::string> errors;
  CheckedFiles checked_files;  // each file that was read for it
  bool declared = false;       // it is a template or a module, and may include others
  size_t files = 0;
  size_t policies = 0;
  size_t roles = 0;
  size_t undecided = 0;
};

/// `has_baseline`: the run reads or writes one, so each finding needs the grant behind it.
UnitResult check_unit(const Unit& unit, const UnitSpec& spec, const CheckOptions& options,
                      bool has_baseline);

/// The finding that the unit's own file does not parse, or nothing if it does.
std::optional<Finding> parse_finding(const Imported& imported);

}  // namespace rolecall
