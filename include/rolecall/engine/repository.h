#pragma once

// Paths as a git repository sees them.

#include <map>
#include <string>

#include "rolecall/syntax/source.h"

namespace rolecall {

/// Whether `folder` is the top of a work tree.
bool is_repository_root(const std::string& folder);

/// The real path of the work tree that holds `folder`, with a final slash; empty if there is none.
std::string repository_of(const std::string& folder);

/// Throws `Error` if a step of `path` is a link inside a repository that leads out of it. A user
/// who names such a path may not know what a pull request has put there.
void refuse_link_out_of_repository(const std::string& path);

class RepositoryPaths {
 public:
  /// Relative to the root of the file's repository, with symbolic links resolved. Outside a
  /// repository, relative to the working folder if it lies below that, else absolute.
  const std::string& from_root(const std::string& path);

 private:
  const std::string& root_of(const std::string& folder);

  std::map<std::string, std::string> paths_;
  std::map<std::string, std::string> roots_;
};

}  // namespace rolecall
