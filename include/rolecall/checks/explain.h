// Explains a denied call to the user: the reason, the place to point at, and what to do about it.

#pragma once

#include <string>

#include "rolecall/workload/simulation.h"

namespace rolecall {

struct Explanation {
  std::string reason;  // completes "will be denied X: "
  Span span;           // the condition, resource or Deny at fault
  std::string label;
  std::string help;
};

/// `result` must be a denial, and `workload` the context of its simulation.
Explanation explain(const CallResult& result, const WorkloadContext& workload);

/// Says which defaults the result assumes, such as the default tags of a node group. Empty if the
/// resource is fully described, or is `*` or a literal ARN.
std::string default_assumed(const CallResult& result, const WorkloadContext& workload);

}  // namespace rolecall
