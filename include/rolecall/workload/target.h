#pragma once

// The resources that a call is made on, and the request that it makes on each.

#include "rolecall/workload/context.h"

namespace rolecall {

struct Target {
  const ResourceTemplate* shape = nullptr;  // null for `*` and for a literal ARN
  Resource resource;
  std::string open_arn;  // the ARN with a hole for each part that nothing fixes
  bool neighbour = false;
  std::vector<std::string> assumptions;

  bool described() const { return resource.span && !resource.partial; }
  /// "the node group gpu", "an Auto Scaling group", or the ARN.
  std::string description() const;
};

std::vector<Target> own_targets(const Call& call, const WorkloadContext& workload);
/// The same kinds of resource in other clusters of the account.
std::vector<Target> neighbour_targets(const Call& call, const WorkloadContext& workload);

Request request_for(const Call& call, const Target& target, const WorkloadContext& workload);

/// Takes a name or a custom tag that `statement` asks for to exist, where nothing says otherwise.
/// Returns whether the target changed.
bool assume_resource(Target& target, const Statement& statement, const Call& call,
                     const WorkloadContext& workload);

/// The narrowest pattern that covers every resource of this kind in the cluster.
std::string arn_pattern(const ResourceTemplate& shape, const AwsLocation& location);

}  // namespace rolecall
