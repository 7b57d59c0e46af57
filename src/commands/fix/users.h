// Which units read a file. A Terraform module anywhere in the repository may load a policy file or
// call a module, whatever paths the run was given.

#pragma once

#include <set>

#include "rolecall/project/project.h"

namespace rolecall {

class Users {
 public:
  /// Both must outlive it.
  Users(Project& project, const FileSystem& files) : project_(project), files_(files) {}

  /// One file of each module that reads `file`, its own included. The first call for a repository
  /// loads all its modules.
  std::vector<Path> of(const Path& file);

 private:
  void add_modules(Project& project, std::span<const Path> paths);
  void add_repository(const Path& root);

  Project& project_;
  const FileSystem& files_;
  std::set<Path> repositories_;  // that are indexed; no path stands for the run's own inputs
  std::set<std::string, std::less<>> modules_;  // likewise, by folder
  std::multimap<Path, Path> modules_by_file_;
};

}  // namespace rolecall
