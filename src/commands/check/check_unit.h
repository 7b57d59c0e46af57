// The step of `check` that runs in parallel: one loaded unit in, its findings and counts out.

#pragma once

#include "rolecall/checks/checks.h"
#include "rolecall/project/loader.h"
#include "suppressions.h"

namespace rolecall {

/// What is kept of a unit once it has been checked. It does not point into the unit, which is
/// freed.
struct UnitResult {
  std::vector<Finding> findings;
  std::vector<RollTable> roll_tables;
  std::vector<std::string> errors;
  std::vector<Skipped> skipped;
  CheckedFiles checked_files;  // each file that was read for it
  bool declared = false;       // it is a template or a module, and may include others
  size_t files = 0;
  size_t policies = 0;
  size_t roles = 0;
  size_t undecided = 0;
};

/// Runs the rules on a unit. `has_baseline` says that the run reads or writes a baseline, so
/// findings must record the statements behind them.
UnitResult check_unit(const Unit& unit, const UnitSpec& spec, const CheckOptions& options,
                      bool has_baseline);

/// The syntax error finding for the unit's main file, or nothing if it parses.
std::optional<Finding> parse_finding(const Imported& imported);

}  // namespace rolecall
