// What .gitignore files and .git/info/exclude leave out.

#pragma once

#include "rolecall/fs/file_system.h"
#include "rolecall/text/path_patterns.h"

namespace rolecall {

/// Reads each folder's patterns once. For one thread only.
class GitIgnore {
 public:
  /// `files` must outlive it.
  explicit GitIgnore(const FileSystem& files) : files_(files) {}

  /// Only for the entry itself: a walk does not enter a folder that is ignored.
  bool ignores(const Path& entry, bool is_folder);

 private:
  struct Node {
    size_t key_size = 0;           // of its folder
    const Node* parent = nullptr;  // null at the top of a repository
    PathPatterns patterns;
  };

  const Node& node_of(std::string_view folder_key);
  void add_patterns(Node& node, const Path& file) const;

  const FileSystem& files_;
  std::map<std::string, Node, std::less<>> nodes_;  // by folder
};

}  // namespace rolecall
