// Finds the Terraform modules that read a file, so that a fix can be proved on each. A module
// anywhere in the repository may load a policy file or call another module, even if it is outside
// the paths of the run.

#pragma once

#include <set>

#include "rolecall/project/project.h"

namespace rolecall {

/// An index, built on demand, from each file to the modules that use it.
class ModuleIndex {
 public:
  /// Both must outlive it.
  ModuleIndex(Project& project, const FileSystem& files) : project_(project), files_(files) {}

  /// The modules that read `file`, including the one it belongs to, each given by one of its files.
  /// The first call for a repository loads all its modules.
  std::vector<Path> of(const Path& file);

 private:
  void add_modules(Project& project, std::span<const Path> paths);
  void add_repository(const Path& root);

  Project& project_;
  const FileSystem& files_;
  /// The repositories indexed so far. The empty path stands for the run's own inputs.
  std::set<Path> repositories_;
  std::set<std::string, std::less<>> modules_;  // the folders of the modules indexed so far
  std::multimap<Path, Path> modules_by_file_;
};

}  // namespace rolecall
