#pragma once

// What policies and described resources reveal about where a workload runs.

#include "rolecall/workload/context.h"

namespace rolecall {

/// Whether a request must satisfy the positive form of `condition` to get past `statement`.
inline bool demands(const Statement& statement, const Condition& condition) {
  return statement.allows != condition.op.negated;
}

/// Calls `visit` with each tag of the profile's resources and of every provisioner's.
void for_each_known_tag(const Profile& profile,
                        const std::function<void(const TagTemplate&)>& visit);

std::vector<std::string> clusters_of(const Resource& resource, const Profile& profile);

/// Partition, region and account.
AwsLocation infer_location(const Layers& layers);
AwsLocation infer_location(std::string_view arn);

}  // namespace rolecall
