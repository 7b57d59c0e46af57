#pragma once

// The built-in profiles and provisioners, each parsed on first use. Threads may share them.

#include <span>

#include "rolecall/workload/profile.h"

namespace rolecall {

std::span<const Profile> builtin_profiles();
std::span<const Provisioner> provisioners();

inline bool names_profile_file(std::string_view name) {
  return name.find_first_of("./") != std::string_view::npos;
}

/// A built-in profile, or the one in the file `name`. Lives as long as the program. Throws `Error`.
const Profile& profile_named(std::string_view name);
/// Throws `Error`.
const Provisioner& provisioner_named(std::string_view name);

}  // namespace rolecall
