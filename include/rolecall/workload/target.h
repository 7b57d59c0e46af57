// The resources that a call is made on, and the request that it makes on each.

#pragma once

#include "rolecall/workload/context.h"

namespace rolecall {

/// One resource that a call is simulated on.
struct Target {
  const ResourceTemplate* shape = nullptr;  // null for `*` and for a literal ARN
  Resource resource;
  std::string open_arn;  // the ARN, with a template variable for each part that is not known
  /// Whether the resource belongs to another cluster.
  bool neighbour = false;
  /// The names and tags that `assume_resource` assumed, in words for the user.
  std::vector<std::string> assumptions;

  /// Whether the user's files describe the resource, with all of its tags.
  bool described() const { return resource.span && !resource.partial; }
  /// For messages: "the node group gpu", "the Auto Scaling group", or the ARN.
  std::string description() const;
};

/// The resources in the workload's own cluster: the described ones, or else a default one.
std::vector<Target> own_targets(const Call& call, const WorkloadContext& workload);
/// The same kinds of resource in other clusters: any described ones, and a made-up one.
std::vector<Target> neighbour_targets(const Call& call, const WorkloadContext& workload);

Request request_for(const Call& call, const Target& target, const WorkloadContext& workload);

/// Gives `target` the name or custom tags that `statement` requires, unless they contradict what is
/// known. For example, if an Allow requires the tag team=a, a resource that no file describes is
/// assumed to have it. Returns whether the target changed.
bool assume_resource(Target& target, const Statement& statement, const Call& call,
                     const WorkloadContext& workload);

/// The narrowest pattern that covers every resource of this kind in the cluster.
std::string arn_pattern(const ResourceTemplate& shape, const AwsLocation& location);

}  // namespace rolecall
