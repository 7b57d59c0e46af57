#pragma once

// Puts a denial into words.

#include <string>

#include "rolecall/workload/simulation.h"

namespace rolecall {

struct Explanation {
  std::string reason;  // completes "will be denied X: "
  Span span;           // the condition, resource or Deny at fault
  std::string label;
  std::string help;
};

/// For any denied answer. `workload` is that of its roll.
Explanation explain(const CallResult& result, const WorkloadContext& workload);

/// What a verdict on this answer takes for granted; empty if it rests on described facts alone.
std::string default_assumed(const CallResult& result, const WorkloadContext& workload);

}  // namespace rolecall
