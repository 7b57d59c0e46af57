// Infers where a workload runs from its policies and from the described resources.

#pragma once

#include "rolecall/workload/context.h"

namespace rolecall {

/// Whether a request must satisfy the positive form of `condition` to be allowed. True for
/// StringEquals in an Allow, and for StringNotEquals in a Deny.
inline bool demands(const Statement& statement, const Condition& condition) {
  return statement.allows != condition.op.negated;
}

/// Calls `visit` with each tag of the profile's resources and of every provisioner's.
void for_each_known_tag(const Profile& profile,
                        const std::function<void(const TagTemplate&)>& visit);

/// The clusters that a resource's declaration, ARN and tags name.
std::vector<std::string> clusters_of(const Resource& resource, const Profile& profile);

/// Both infer the partition, region and account, but not the cluster.
AwsLocation infer_location(const Layers& layers);
AwsLocation infer_location(std::string_view arn);

}  // namespace rolecall
