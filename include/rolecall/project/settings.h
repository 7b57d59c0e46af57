// What the user supplies, by flags or in .rolecall.yaml, that the checked files do not show: the
// workload, cluster, real resources, boundary, SCPs and variables.

#pragma once

#include <string>
#include <vector>

#include "rolecall/fs/file_system.h"
#include "rolecall/workload/context.h"

namespace rolecall {

/// One layer of settings, or several merged. Files are still only paths.
struct Settings {
  std::vector<std::string> workloads;  // built-in names, or paths of profile files
  /// `workloads` was given for a whole tree, not for particular files or roles. A user's profile
  /// that can be recognised then applies only to the roles that match it.
  bool workloads_are_general = false;
  /// The tree-wide `workloads` of a lower layer, which this one overrides. The user's profiles
  /// among them are still recognised.
  std::vector<std::string> overridden_workloads;
  std::string overridden_release;  // that the lower layer gives the first of them
  WorkloadOptions workload;        // its profiles are filled in by `ResolvedSettings`
  std::vector<std::string> resources;
  std::string boundary;
  std::vector<std::string> scp;
  std::vector<std::string> variables;  // NAME=VALUE
  std::vector<std::string> variable_files;

  /// Merges in a layer of lower precedence. It fills the fields that are empty; its variables and
  /// workload versions go first, so that this layer's win.
  void fill_from(const Settings& other);
};

/// `Settings` with their files read. Threads may share it.
class ResolvedSettings {
 public:
  /// `profile_files` must outlive it. Throws `Error`.
  ResolvedSettings(Settings settings, const FileSystem& files, ProfileFiles& profile_files);

  const WorkloadOptions& options() const { return settings_.workload; }
  const Settings& unresolved() const { return settings_; }
  /// The boundary and SCPs that the user gave.
  const Layers& limits() const { return limits_; }

  /// Adds a role of `policies` to `model`, with the boundary, SCPs and resources that were given.
  Role& add_role(Model& model, const Policies& policies) const;

  /// Adds the given resources and SCPs to a model and its roles, and the boundary to each role that
  /// has none. Given resources replace the model's own of the same kind.
  void apply_to(Model& model) const;
  const std::vector<SourcePtr>& variable_files() const { return variable_files_; }

  /// The files that the settings name. They are used only as settings, and are not checked.
  const std::vector<Path>& given_files() const { return given_files_; }

 private:
  void resolve_profiles(const FileSystem& files, ProfileFiles& profile_files);

  Settings settings_;
  Model given_;  // owns what was imported from those files
  Layers limits_;
  std::vector<SourcePtr> variable_files_;
  std::vector<Path> given_files_;
};

}  // namespace rolecall
