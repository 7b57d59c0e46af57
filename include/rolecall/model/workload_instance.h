// Records that a role runs a workload, such as Karpenter, and with which release, mode and
// features.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rolecall {

struct Mode;
struct Profile;

/// The evidence that a role runs a workload, weakest first.
enum class KnownFrom : uint8_t {
  Policy,         // one of the role's policies fits a signature of the profile
  Deployment,     // a node group, an access entry, an add-on or a module gives it the role
  Configuration,  // a flag or .rolecall.yaml says so
};

/// Made by `bind_workloads`. The pointers are opaque in this module: only the workload module and
/// the modules that depend on it dereference them.
struct WorkloadInstance {
  const Profile* profile = nullptr;
  KnownFrom known_from = KnownFrom::Policy;
  std::string release;                // empty: the newest
  const Mode* mode = nullptr;         // null if the profile has none
  std::vector<std::string> features;  // "NAME" turns a feature on, and "no-NAME" turns it off
};

}  // namespace rolecall
