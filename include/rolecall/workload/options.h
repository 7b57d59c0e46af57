// What the user says about the workloads, by flags or in the configuration.

#pragma once

#include "rolecall/model/resource.h"
#include "rolecall/workload/registry.h"

namespace rolecall {

struct WorkloadOptions {
  std::vector<std::string> versions;  // "1.30", or "NAME=1.6" for one workload
  std::vector<std::string> features;  // a mode, a feature, or "no-" and a feature
  std::string provisioner;
  AwsLocation location;

  ProfileRegistry profiles;
  std::vector<const Profile*> named;  // by `--workload`, in order
  /// Those of `named` that the files are said to serve. The others are only looked for, as the
  /// built-in profiles are.
  std::vector<const Profile*> stated;

  /// Throws an `Error` for a name or value that means nothing.
  void validate() const;
};

}  // namespace rolecall
