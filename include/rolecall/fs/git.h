// Reads a repository's files as they are in a git revision, without checking it out.

#pragma once

#include <sys/types.h>

#include <array>
#include <cstdio>

#include "rolecall/fs/file_system.h"

namespace rolecall {

/// One `git cat-file --batch` process, which is started on first use and serves every revision.
/// Threads may share it.
class Git {
 public:
  /// A blob (a file or a link) or a tree (a folder).
  struct Object {
    std::string id;
    bool is_tree = false;
    std::string content;
  };

  Git() = default;
  Git(const Git&) = delete;
  Git& operator=(const Git&) = delete;
  ~Git();

  /// The file or folder that `name`, such as HEAD:a/b, stands for; nothing if there is none.
  /// Throws `Error`.
  std::optional<Object> object(const std::string& name);

 private:
  void start(const std::string& name);

  std::mutex lock_;
  pid_t process_ = 0;
  std::array<int, 2> requests_ = {-1, -1};
  FILE* answers_ = nullptr;
};

/// The files of one revision. Each has the same key as in the work tree, and is shown as REV:path.
/// Links are followed as on disk. Any path outside the repository counts as missing.
class GitRevision final : public FileSystem {
 public:
  /// `git` must outlive this object. `work_tree` supplies the working folder and its repository.
  GitRevision(Git& git, std::string revision, const FileSystem& work_tree);

  /// Resolves the part after the colon in REV:path. As in git, it is relative to the repository's
  /// root, unless it starts with ./ or ../.
  Path named(std::string_view path) const;

  FileKind kind(const Path& path) const override;
  std::string read(const Path& file, size_t most) const override;
  std::vector<DirEntry> list(const Path& folder) const override;
  std::optional<std::string> link_text(const std::string& key) const override;

 protected:
  std::string shown_for(const Path& path, bool absolute) const override;

 private:
  std::optional<Git::Object> object_at(std::string_view key) const;
  /// A tree's entries by name, with links not followed.
  const std::map<std::string, DirEntry, std::less<>>& tree_at(std::string_view folder_key) const;

  Git& git_;
  std::string prefix_;  // REV:
  Path root_;
  mutable std::mutex trees_lock_;
  mutable std::map<std::string, std::map<std::string, DirEntry, std::less<>>, std::less<>> trees_;
};

}  // namespace rolecall
