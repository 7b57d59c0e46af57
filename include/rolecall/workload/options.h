// What the user says about the workloads, by flags or in the configuration.

#pragma once

#include "rolecall/model/resource.h"
#include "rolecall/workload/registry.h"

namespace rolecall {

struct WorkloadOptions {
  std::vector<std::string> versions;  // "1.30", or "NAME=1.6" for one workload
  std::vector<std::string> features;  // each is a mode, a feature, or "no-FEATURE"
  std::string provisioner;
  AwsLocation location;

  ProfileRegistry profiles;
  std::vector<const Profile*> named;  // by `--workload`, in order
  /// The profiles in `named` that the user says the files are for. The rest are only recognised
  /// from policies, as the built-in profiles are.
  std::vector<const Profile*> stated;

  /// Throws an `Error` for an unknown name or a malformed value.
  /// Releases and features may be those of a built-in profile, or of one of the user's `own`.
  void validate(std::vector<const Profile*> own = {}) const;
};

}  // namespace rolecall
