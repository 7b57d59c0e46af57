// What holds for each path of a run: its configuration, its settings, whether it is left out, and
// how far it may reach.

#pragma once

#include <deque>
#include <functional>
#include <map>

#include "rolecall/fs/gitignore.h"
#include "rolecall/project/config.h"
#include "rolecall/project/options.h"

namespace rolecall {

/// For one thread at a time. Each function throws `Error` if a configuration is faulty.
class Project {
 public:
  /// `files` must outlive it.
  Project(ProjectOptions options, const FileSystem& files);

  const ProjectOptions& options() const { return options_; }
  /// The paths of the options, in their order.
  const std::vector<Path>& inputs() const { return inputs_; }
  /// The file that standard input stands for; no path unless it is among the inputs.
  const Path& piped_file() const { return piped_file_; }
  /// Whether an input is this folder, or one above it.
  bool walks(const Path& folder);

  const Config& config_of(const Path& path) { return *node_of(path.folder_key()).config; }
  /// `path` as the patterns of its configuration see it.
  std::string_view relative_path(const Path& path);
  /// The folder that the file's references and links must stay in: its repository, or without one,
  /// the widest of its own folder, the working folder and the inputs that hold it.
  const Path& bound_of(const Path& file) { return node_of(file.folder_key()).bound; }

  /// By the configuration's `exclude`.
  bool is_excluded(const Path& path, bool is_folder = false);
  /// By that or by git: a walk does not take it.
  bool is_left_out(const Path& path, bool is_folder = false);
  /// Whether the file serves as a setting, and so is not to be checked.
  bool is_given(const Path& file);

  /// The roles of the configuration that list this file.
  std::vector<const RoleSection*> roles_of(const Path& file);
  /// The flags, over the role's facts, over those for the path, over the configuration's own.
  const ResolvedSettings& settings_of(const Path& path, const RoleSection* role);
  /// The same with the first role that lists the file, if any does.
  const ResolvedSettings& settings_of(const Path& path);
  /// Those of the first input, or with none, of the working folder.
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
  Path piped_file_;
  GitIgnore git_ignore_;
  ProfileFiles profile_files_;
  std::deque<Config> configs_;  // the first is the defaults, or the one that was named
  std::map<std::string, Node, std::less<>> nodes_;
  std::map<std::vector<const Settings*>, ResolvedSettings> resolved_;
};

}  // namespace rolecall
