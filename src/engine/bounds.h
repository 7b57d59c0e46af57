#pragma once

// How far the checked files may reach. They can come from a pull request, so nothing that they name
// or link to is read if it lies outside their repository, or inside its .git folder.

#include <map>
#include <mutex>
#include <span>
#include <string>

namespace rolecall {

/// Threads may share it.
class Bounds {
 public:
  /// Outside a repository, the bound is the working folder or one of the `named` folders.
  explicit Bounds(std::span<const std::string> named) : named_(named) {}

  /// Whether the file `from` may reach `target`, with links resolved. It need not exist.
  bool allow(const std::string& from, const std::string& target);

 private:
  std::string bound_of(const std::string& folder) const;

  std::span<const std::string> named_;
  std::mutex lock_;
  std::map<std::string, std::string, std::less<>> bounds_;  // by folder
};

}  // namespace rolecall
