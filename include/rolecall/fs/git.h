// Asks git for objects, merge bases and lists of changed files.

#pragma once

#include <sys/types.h>

#include <array>
#include <cstdio>

#include "rolecall/fs/file_system.h"

namespace rolecall {

/// The repository of the working folder. One `git cat-file --batch` process, which is started on
/// first use, serves the objects of every revision. Threads may share it. Each function throws
/// `Error` if git cannot be run.
class Git {
 public:
  /// A blob (a file or a link) or a tree (a folder).
  struct Object {
    std::string id;
    bool is_tree = false;
    std::string content;
  };

  /// A path whose content differs between an old revision and a new one, or the work tree.
  struct Change {
    enum class Was : uint8_t { Missing, File, Link, Submodule };

    std::string path;  // from the repository's root
    Was was = Was::Missing;
    std::string old_id;         // of its old blob
    bool is_link = false;       // on either side
    bool is_submodule = false;  // likewise
    std::string renamed_from;   // for a new path, the old one that git takes it to be
  };

  Git() = default;
  Git(const Git&) = delete;
  Git& operator=(const Git&) = delete;
  ~Git();

  /// The file or folder that `name`, such as HEAD:a/b, stands for; nothing if there is none.
  std::optional<Object> object(const std::string& name);

  /// Throws `Error`, with advice on fetching it, unless the repository has `revision`. An empty one
  /// stands for the index.
  void require(const std::string& revision);
  /// The id of the commit at which HEAD and `revision` parted. Throws `Error` with advice if there
  /// is none, as in a shallow clone.
  std::string merge_base(const std::string& revision);

  /// What differs from `from` to `to`. Without `to` that is the work tree, with its untracked
  /// files but not those that git ignores. `root` is the repository's.
  static std::vector<Change> changes(const Path& root, const std::string& from,
                                     const std::optional<std::string>& to);

 private:
  void start();

  std::mutex lock_;
  pid_t process_ = 0;
  std::array<int, 2> requests_ = {-1, -1};
  FILE* answers_ = nullptr;
};

}  // namespace rolecall
