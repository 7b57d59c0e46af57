// The profiles that a run knows: the built-in ones, parsed on first use, and the user's own.

#pragma once

#include <map>
#include <span>

#include "rolecall/fs/file_system.h"
#include "rolecall/workload/profile.h"

namespace rolecall {

/// Cheap to copy. Threads may share one that no longer changes.
class ProfileRegistry {
 public:
  /// Adds a user's profile, which must outlive the registry.
  void add(const Profile& profile);

  std::span<const Profile* const> all() const { return all_.empty() ? builtin() : all_; }
  /// The profiles that list this EKS add-on.
  std::vector<const Profile*> of_add_on(std::string_view name) const;

  static std::span<const Profile* const> builtin();
  /// Throws `Error`.
  static const Profile& builtin(std::string_view name);
  /// The built-in profile of a node itself, whose modes are the kinds of node.
  static const Profile& of_nodes();

 private:
  std::vector<const Profile*> all_;  // empty until a user's profile is added
};

/// Whether a `--workload` argument is a path, rather than the name of a built-in profile.
inline bool names_profile_file(std::string_view name) {
  return name.find_first_of("./") != std::string_view::npos;
}

/// Reads and owns the user's profiles. A file is read once, however its path is spelt.
class ProfileFiles {
 public:
  /// A built-in profile, or the one in the file `name`. Throws `Error`.
  const Profile& named(const std::string& name, const FileSystem& files);
  /// Those that have been read.
  std::vector<const Profile*> all() const;

 private:
  std::map<Path, std::pair<SourcePtr, Profile>> loaded_;
};

std::span<const Provisioner> provisioners();
/// Throws `Error`.
const Provisioner& provisioner_named(std::string_view name);

}  // namespace rolecall
