#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rolecall {

/// Patterns as in a .gitignore file. Paths are relative to the folder that the patterns are for.
class PathPatterns {
 public:
  /// Takes one line; comments and empty lines add nothing.
  void add(std::string_view line);
  bool empty() const { return patterns_.empty(); }

  /// What the last pattern that fits this very entry says, if one does.
  std::optional<bool> verdict(std::string_view path, bool is_folder) const;
  /// Whether the entry, or a folder above it, is matched.
  bool cover(std::string_view path, bool is_folder = false) const;

 private:
  struct Pattern {
    std::vector<std::string> parts;
    bool anchored = false;
    bool negated = false;
    bool folders_only = false;
  };
  std::vector<Pattern> patterns_;
};

}  // namespace rolecall
