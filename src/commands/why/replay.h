// Re-evaluates a denied call against the roles in the files, to find the cause.

#pragma once

#include "rolecall/checks/checks.h"
#include "rolecall/commands/why.h"

namespace rolecall {

/// A possible explanation of a denial. The one with the greatest `fit` is reported.
struct Candidate {
  DenialExplanation explanation;
  /// How likely it is that this role was the one denied. Compared in order: whether its name
  /// matches, whether its workload makes the call, and whether a statement explains the denial.
  std::array<int, 3> fit{};
};

/// One candidate for each role with an identity policy, and for each such policy in no role. For a
/// failure to assume a role, the candidates come from trust policies instead.
std::vector<Candidate> replay_denial(const Denial& denial, const Analysis& analysis,
                                     const WorkloadOptions& options);

}  // namespace rolecall
