#pragma once

// Makes a denied call again, on paper.

#include "rolecall/checks/checks.h"
#include "rolecall/commands/why.h"

namespace rolecall {

struct Candidate {
  DenialExplanation explanation;
  /// How likely the role is the one that was denied: by its name, its workload, then its
  /// statements.
  std::array<int, 3> fit{};
};

/// One for each role, and for each policy that is in none.
std::vector<Candidate> replay_denial(const Denial& denial, const Analysis& analysis,
                                     const WorkloadOptions& options);

}  // namespace rolecall
