#pragma once

#include <vector>

#include "rolecall/finding/finding.h"
#include "rolecall/workload/roll.h"

namespace rolecall {

/// What the rules look at.
struct Analysis {
  const Estate& estate;
  std::vector<Roll> rolls;
  Scope scope;              // as the user or the code states it
  Layers limits;            // the boundary and the SCPs that were given for every role
  bool with_fixes = false;  // making a fix takes time, so it is done only when one is wanted
  mutable size_t fixes_made = 0;

  /// The first roll of a role that has `policy`, or null if it serves none of our workloads.
  const Roll* roll_of(const Policy& policy) const;
  std::vector<const Roll*> rolls_of(const Role& role) const;
};

Analysis analyse(const Estate& estate, const WorkloadOptions& options);

/// Runs every rule. No rule reports a statement twice.
std::vector<Finding> run_checks(const Analysis& analysis);

Finding syntax_finding(const SyntaxError& error);

}  // namespace rolecall
