#pragma once

// What the user says about a policy beyond the files that are checked.

#include <string>
#include <vector>

#include "rolecall/fs/file_system.h"
#include "rolecall/workload/context.h"

namespace rolecall {

struct Settings {
  std::vector<std::string> workloads;  // names, and files of profiles
  /// `workloads` was given for a whole tree, and not for certain files or roles. A profile of the
  /// user's that can be recognised is then only looked for.
  bool workloads_are_general = false;
  /// The general `workloads` of a layer below, which are still looked for.
  std::vector<std::string> overridden_workloads;
  WorkloadOptions workload;  // its profiles are filled in by `ResolvedSettings`
  std::vector<std::string> resources;
  std::string boundary;
  std::vector<std::string> scp;
  std::vector<std::string> variables;  // NAME=VALUE
  std::vector<std::string> variable_files;

  /// Takes from `other` what is still empty.
  void fill_from(const Settings& other);
};

/// `Settings` with their files read. Threads may share it.
class ResolvedSettings {
 public:
  /// `profile_files` must outlive it. Throws `Error`.
  ResolvedSettings(Settings settings, const FileSystem& files, ProfileFiles& profile_files);

  const WorkloadOptions& options() const { return settings_.workload; }
  const Settings& unresolved() const { return settings_; }
  const Layers& limits() const { return limits_; }

  /// Adds a role of `policies` to `model`, with the boundary, SCPs and resources that were given.
  Role& add_role(Model& model, const Policies& policies) const;

  /// Gives the same to the roles that a model declares, where they have none of their own.
  void apply_to(Model& model) const;
  const std::vector<SourcePtr>& variable_files() const { return variable_files_; }

  /// The files that the facts name. They play that part only, and are not checked.
  const std::vector<Path>& given_files() const { return given_files_; }

 private:
  void resolve_profiles(const FileSystem& files, ProfileFiles& profile_files);

  Settings settings_;
  Model given_;
  Layers limits_;
  std::vector<SourcePtr> variable_files_;
  std::vector<Path> given_files_;
};

}  // namespace rolecall
