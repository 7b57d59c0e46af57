// Matches paths against patterns in the syntax of .gitignore.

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

  /// Checks the entry itself, not the folders above it. The last matching pattern decides: true for
  /// a plain one, false for a negated one (`!name`). Returns nothing if none matches.
  std::optional<bool> verdict(std::string_view path, bool is_folder) const;
  /// Whether the patterns select the entry or a folder above it. The nearest `verdict` decides.
  bool cover(std::string_view path, bool is_folder = false) const;

 private:
  struct Pattern {
    std::vector<std::string> parts;  // split at slashes
    bool anchored = false;           // matches the whole path, rather than a name at any depth
    bool negated = false;
    bool folders_only = false;
  };
  std::vector<Pattern> patterns_;
};

}  // namespace rolecall
