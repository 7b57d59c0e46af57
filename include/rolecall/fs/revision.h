// Reads a repository's files as they are in a git revision, without checking it out.

#pragma once

#include <span>

#include "rolecall/fs/git.h"

namespace rolecall {

/// The root of the working folder's repository. A bare repository has no work tree, so its files
/// are taken to lie in the working folder.
Path repository_root(const FileSystem& work_tree);

/// The files of one revision. Each has the same key as in the work tree, and is shown as REV:path.
/// Links are followed as on disk.
class Revision : public FileSystem {
 public:
  /// Resolves the part after the colon in REV:path. As in git, it is relative to the repository's
  /// root, unless it starts with ./ or ../. A lone "." is the root.
  Path named(std::string_view path) const;
  /// The path in this revision of a file or folder in the work tree.
  Path counterpart(const Path& path) const { return {shown_for(path, false), path.key()}; }

 protected:
  /// `work_tree` supplies the working folder and its repository.
  Revision(const std::string& label, const FileSystem& work_tree);

  std::string shown_for(const Path& path, bool absolute) const override;
  const Path& root() const { return root_; }

 private:
  Path root_;  // shown as REV:
};

/// A revision that is read from git alone. Any path outside the repository counts as missing.
class GitRevision final : public Revision {
 public:
  /// `git` must outlive this object.
  GitRevision(Git& git, const std::string& revision, const FileSystem& work_tree)
      : Revision(revision, work_tree), git_(git) {}

  FileKind kind(const Path& path) const override;
  std::string read(const Path& file, size_t most) const override;
  std::vector<DirEntry> list(const Path& folder) const override;
  std::optional<std::string> link_text(const std::string& key) const override;

 private:
  std::optional<Git::Object> object_at(std::string_view key) const;
  /// A tree's entries by name, with links not followed.
  const std::map<std::string, DirEntry, std::less<>>& tree_at(std::string_view folder_key) const;

  Git& git_;
  mutable std::mutex trees_lock_;
  mutable std::map<std::string, std::map<std::string, DirEntry, std::less<>>, std::less<>> trees_;
};

/// The work tree with its changes since a revision undone. Only the changed files come from git.
/// So both have the files that git does not store as they are used: those that it ignores, such as
/// .terraform/modules/, a submodule's, and those that a filter decrypts.
class RevertedWorkTree final : public Revision {
 public:
  /// `changes` lead from the revision to the work tree. `git` and `work_tree` must outlive it.
  RevertedWorkTree(Git& git, const std::string& label, std::span<const Git::Change> changes,
                   const FileSystem& work_tree);

  FileKind kind(const Path& path) const override;
  std::string read(const Path& file, size_t most) const override;
  std::vector<DirEntry> list(const Path& folder) const override;
  std::optional<std::string> link_text(const std::string& key) const override;

 private:
  const Git::Change* change_at(std::string_view key) const;
  /// The names in a folder under which the revision has a file that has changed since.
  std::vector<std::string> changed_names_in(std::string_view folder_key) const;
  /// Whether the entry lies in a folder that was a file, a link or another commit of a submodule.
  bool is_below_change(std::string_view key) const;

  Git& git_;
  const FileSystem& work_tree_;
  std::map<std::string, Git::Change, std::less<>> changes_;  // by key
};

}  // namespace rolecall
