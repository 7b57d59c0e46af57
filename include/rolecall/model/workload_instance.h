// "This role runs this workload, at this release, with these features."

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

/// Made by `bind_workloads`. Only the workload module and those above it look into the pointers.
struct WorkloadInstance {
  const Profile* profile = nullptr;
  KnownFrom known_from = KnownFrom::Policy;
  std::string release;                // empty: the newest
  const Mode* mode = nullptr;         // null if the profile has none
  std::vector<std::string> features;  // a name turns one on, and "no-" and a name turns it off
};

}  // namespace rolecall
