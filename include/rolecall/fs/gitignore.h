// Decides which files and folders .gitignore files and .git/info/exclude leave out.

#pragma once

#include "rolecall/fs/file_system.h"
#include "rolecall/text/path_patterns.h"

namespace rolecall {

/// Reads each folder's patterns once and caches them. Not thread-safe.
class GitIgnore {
 public:
  /// `files` must outlive it.
  explicit GitIgnore(const FileSystem& files) : files_(files) {}

  /// Whether the patterns ignore `entry` itself. An ignored folder above it does not count, because
  /// a walk never enters one.
  bool ignores(const Path& entry, bool is_folder);

 private:
  /// The patterns of one folder.
  struct Node {
    size_t key_size = 0;           // the length of the folder's key
    const Node* parent = nullptr;  // null at the top of a repository
    PathPatterns patterns;
  };

  const Node& node_of(std::string_view folder_key);
  void add_patterns(Node& node, const Path& file) const;

  const FileSystem& files_;
  std::map<std::string, Node, std::less<>> nodes_;  // by folder
};

}  // namespace rolecall
