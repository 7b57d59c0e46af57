// The two sides of a comparison: where each one's files and settings come from, and which files
// differ between them.

#pragma once

#include <set>

#include "rolecall/commands/diff.h"
#include "rolecall/fs/overlay.h"
#include "rolecall/fs/revision.h"
#include "rolecall/project/project.h"

namespace rolecall {

/// One version of the files: in the work tree, or in a revision.
class Side {
 public:
  /// `revision` is null for the work tree. `roots` are the files or folders to compare.
  Side(const FileSystem& work_tree, std::unique_ptr<Revision> revision, std::vector<Path> roots);

  /// Reads this side's own configuration, and its own version of each file that a flag names.
  void open_project(ProjectOptions options, const Side& other, Git& git);

  const FileSystem& files() const { return revision_ ? *revision_ : work_tree_; }
  /// `files`, with those that the flags name and git does not track.
  const FileSystem& files_with_settings() const {
    return revision_ ? with_shared_files_ : work_tree_;
  }
  const std::vector<Path>& roots() const { return roots_; }
  Project& project() { return *project_; }
  bool is_tree() const { return files().kind(roots_[0]) == FileKind::Folder; }
  /// The path on this side that corresponds to one on `other`.
  Path counterpart(const Path& path, const Side& other) const;

 private:
  /// The folder that paths are taken to be relative to, when they are matched with the other
  /// side's.
  Path anchor() const { return is_tree() ? roots_[0] : roots_[0].folder(); }
  /// The spelling on this side of a file that a flag names; empty if this side has no such file.
  std::string own_version(const std::string& spelling, const Side& other, Git& git);

  const FileSystem& work_tree_;
  std::unique_ptr<Revision> revision_;
  std::vector<Path> roots_;
  Overlay with_shared_files_;
  std::unique_ptr<Project> project_;
};

/// The files that differ between two trees, by their keys on the new side.
struct Changes {
  std::set<std::string, std::less<>> keys;
  /// git listed them, so every file of the repository that is not among them is unchanged.
  bool is_complete = false;
  bool has_link = false;  // a link changes, so any path may lead elsewhere
  std::vector<std::string> submodules;
  std::map<std::string, std::string> new_keys;  // of the files that were renamed, by their old ones

  /// Whether the file differs, or was not compared. `root` is the new side's.
  bool may_include(std::string_view key, const Path& root) const;
};

struct Sides {
  /// Throws `Error` if a path or a revision does not exist.
  Sides(const DiffOptions& options, const FileSystem& work_tree);

  Git git;
  std::unique_ptr<Side> old_side;
  std::unique_ptr<Side> new_side;
  /// Set if the sides are trees, and not single units.
  std::optional<Changes> changes;

 private:
  void open_base(const DiffOptions& options, const FileSystem& work_tree);
  void open_named(const std::vector<std::string>& names, const FileSystem& work_tree);
  void find_changes_by_reading(Changes& found) const;
};

}  // namespace rolecall
