#pragma once

// What holds for a path: its configuration, and whether it is left out. For one thread only.

#include <deque>
#include <map>

#include "config.h"
#include "rolecall/engine/check.h"

namespace rolecall {

class Project {
 public:
  /// Each function throws `Error` if a configuration is faulty.
  explicit Project(const CheckOptions& options);

  const Config& config_of(std::string_view path) { return *node_of(path).config; }
  /// `path` as the patterns of its configuration see it.
  std::string relative_path(std::string_view path);
  /// Without links resolved.
  std::string absolute(std::string_view path) const;

  bool is_excluded(std::string_view path, bool is_folder = false);
  bool is_git_ignored(std::string_view path, bool is_folder);

  /// The roles of the configuration that list this file.
  std::vector<const RoleSection*> roles_of(const std::string& path);
  /// The flags, over the role's facts, over those for the path, over the configuration's own.
  const Surroundings& surroundings_of(std::string_view path, const RoleSection* role = nullptr);
  /// Whether the file serves as a fact, and so is not to be checked.
  bool is_given(const std::string& path);
  /// Whether the options, or a configuration that has been read so far, name a baseline.
  bool has_baseline() const;

 private:
  struct Node {
    std::string folder;            // absolute, with its final slash
    const Node* parent = nullptr;  // null at the top of a repository
    bool in_repository = false;
    PathPatterns ignored;
    const Config* config = nullptr;
    std::string config_folder;
  };

  /// Of the folder that holds `path`.
  const Node& node_of(std::string_view path);
  const Node& load(const std::string& folder);
  void find_config(Node& node);

  const CheckOptions& options_;
  Bounds bounds_;
  std::string here_;
  std::deque<Config> configs_;  // the first is the defaults, or the one that was named
  std::map<std::string, Node> nodes_;
  std::map<std::string, const Node*, std::less<>> spellings_;
  std::map<std::vector<const Facts*>, Surroundings> surroundings_;
};

}  // namespace rolecall
