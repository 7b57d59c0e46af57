// Matches a path one component at a time with `fnmatch`, and adds `**` for any number of folders.

#include "rolecall/text/path_patterns.h"

#include <fnmatch.h>

#include <ranges>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

bool part_matches(const std::string& pattern, std::string_view name) {
  return fnmatch(pattern.c_str(), std::string(name).c_str(), 0) == 0;
}

/// `**` is to path components what `*` is to characters, so only the latest one needs retrying.
bool parts_match(const std::vector<std::string>& pattern,
                 const std::vector<std::string_view>& path) {
  size_t at = 0;
  std::optional<std::pair<size_t, size_t>> retry;
  for (size_t next = 0; next < path.size();) {
    if (at < pattern.size() && pattern[at] == "**") {
      if (++at == pattern.size()) return true;
      retry = {at, next};
    } else if (at < pattern.size() && part_matches(pattern[at], path[next])) {
      ++at;
      ++next;
    } else if (retry) {
      at = retry->first;
      next = ++retry->second;
    } else {
      return false;
    }
  }
  return at == pattern.size();
}

}  // namespace

void PathPatterns::add(std::string_view line) {
  while (!line.empty() && is_blank(line.back()) && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.empty() || line[0] == '#') return;
  Pattern pattern{.negated = line[0] == '!', .folders_only = line.ends_with('/')};
  line.remove_prefix(pattern.negated ? 1 : 0);
  line.remove_suffix(pattern.folders_only ? 1 : 0);
  pattern.anchored = line.contains('/');
  for (const std::string_view part : split(line, '/')) {
    if (!part.empty() && part != ".") pattern.parts.emplace_back(part);
  }
  if (!pattern.parts.empty()) patterns_.push_back(std::move(pattern));
}

std::optional<bool> PathPatterns::verdict(std::string_view path, bool is_folder) const {
  if (patterns_.empty()) return std::nullopt;
  const std::vector<std::string_view> parts = split(path, '/');
  for (const Pattern& pattern : std::views::reverse(patterns_)) {
    if (pattern.folders_only && !is_folder) continue;
    if (pattern.anchored ? parts_match(pattern.parts, parts)
                         : part_matches(pattern.parts[0], parts.back()))
      return !pattern.negated;
  }
  return std::nullopt;
}

bool PathPatterns::cover(std::string_view path, bool is_folder) const {
  if (const std::optional<bool> own = verdict(path, is_folder)) return *own;
  return !patterns_.empty() && path.contains('/') && cover(path.substr(0, path.rfind('/')), true);
}

}  // namespace rolecall
