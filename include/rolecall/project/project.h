// Looks up what applies to each path of a run: its configuration, its settings, whether it is
// excluded, and the folder that its links and references must stay in.

#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "rolecall/fs/gitignore.h"
#include "rolecall/project/config.h"
#include "rolecall/project/options.h"

namespace rolecall {

/// Not thread-safe, as it reads and caches configurations on demand. Each function throws `Error`
/// if a configuration is invalid.
class Project {
 public:
  /// `files` must outlive it.
  Project(ProjectOptions options, const FileSystem& files);

  const ProjectOptions& options() const { return options_; }
  /// The paths of the options, in their order.
  const std::vector<Path>& inputs() const { return inputs_; }
  /// The path that standard input is treated as. Empty unless it is among the inputs.
  const Path& piped_file() const { return piped_file_; }
  /// Whether the run covers all of `folder`: it, or a folder above it, is an input.
  bool walks(const Path& folder);

  const Config& config_of(const Path& path) { return *node_of(path.folder_key()).config; }
  /// `path` in the form that its configuration's patterns are matched against: relative to the
  /// configuration's folder, or to the working folder if it lies outside that.
  std::string_view relative_path(const Path& path);
  /// The folder that the file's references and links must stay in. This is its repository. Outside
  /// one, it is the outermost of its own folder, the working folder and the inputs that contain it.
  const Path& bound_of(const Path& file) { return node_of(file.folder_key()).bound; }

  /// Whether the configuration's `exclude` matches the path.
  bool is_excluded(const Path& path, bool is_folder = false);
  /// Whether a walk skips the path, because it is excluded or git ignores it.
  bool is_left_out(const Path& path, bool is_folder = false);
  /// Whether the file is the configuration, or one that a setting names, such as a boundary. Such a
  /// file is not checked.
  bool is_given(const Path& file);

  /// The roles of the configuration that list this file.
  std::vector<const RoleSection*> roles_of(const Path& file);
  /// The settings for a path. From highest precedence to lowest: the flags, `role`, the matching
  /// `paths` entries (last first), and the top level of the configuration.
  const ResolvedSettings& settings_of(const Path& path, const RoleSection* role);
  /// The same with the first role that lists the file, if any does.
  const ResolvedSettings& settings_of(const Path& path);
  /// The settings of the first input, or of the working folder if there is no input.
  const ResolvedSettings& main_settings();

  /// Whether a configuration that has been read so far names a baseline.
  bool has_baseline() const;

 private:
  /// What is the same for every file of one folder.
  struct Node {
    Path bound;
    const Config* config = nullptr;
  };

  const Node& node_of(std::string_view folder_key);
  const std::vector<Path>& inputs_as_folders();
  Path bound_outside_repository(Path folder);

  ProjectOptions options_;
  const FileSystem& files_;
  std::vector<Path> inputs_;
  std::vector<Path> input_folders_;  // made on first use
  std::set<Path> named_files_;       // the inputs beside a folder that `--workload` is meant for
  Path piped_file_;
  GitIgnore git_ignore_;
  ProfileFiles profile_files_;
  std::deque<Config> configs_;  // the first is the defaults, or the one that was named
  std::map<std::string, Node, std::less<>> nodes_;
  /// By their layers, and whether the file is one of `named_files_`.
  std::map<std::pair<std::vector<const Settings*>, bool>, ResolvedSettings> resolved_;
};

}  // namespace rolecall
