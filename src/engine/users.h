#pragma once

// Which units read a file. A Terraform module anywhere in the repository may load a policy file or
// call a module, whatever paths the run was given.

#include <set>

#include "project.h"

namespace rolecall {

class Users {
 public:
  /// `options` must outlive it.
  explicit Users(const CheckOptions& options) : options_(options) {}

  /// One file of each module that reads `path`, its own included. The first call for a repository
  /// loads all its modules.
  std::vector<std::string> of(const std::string& path);

 private:
  void add_modules_in(const CheckOptions& options);
  void add_repository(const std::string& root);

  const CheckOptions& options_;
  std::set<std::string> repositories_;  // that are indexed; empty for the run's own paths
  std::set<std::string> modules_;       // likewise, by their real folders
  std::multimap<std::string, std::string> modules_by_file_;
};

}  // namespace rolecall
