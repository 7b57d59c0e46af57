#pragma once

// The file .rolecall.yaml. Paths in it are made relative to the working folder as it is read.

#include <map>

#include "rolecall/finding/finding.h"
#include "rolecall/fs/file_system.h"
#include "rolecall/project/settings.h"
#include "rolecall/text/path_patterns.h"

namespace rolecall {

struct PathSection {
  PathPatterns match;
  Settings settings;
};

struct RoleSection {
  std::string name;
  std::vector<Path> files;
  std::span<const Value> managed;  // AWS's policies, by name
  bool partial = false;
  Settings settings;
};

struct IgnoreEntry {
  std::vector<const Rule*> rules;  // none: all
  PathPatterns paths;              // none: all
  Path only_path;                  // if the patterns can match but one file
  std::vector<std::string_view> sids;
  Span span;
};

struct Config {
  SourcePtr source;  // null for the defaults
  Settings settings;
  std::string fail_on;
  Path baseline;
  PathPatterns exclude;
  std::map<const Rule*, std::optional<Severity>> severities;  // nothing: off
  std::vector<PathSection> paths;
  std::vector<RoleSection> roles;
  std::vector<IgnoreEntry> ignores;
  std::vector<Path> given;  // each file that it names as a fact
};

/// A configuration that was found, and not named, has a `bound`: it and the files that it names
/// must lie in that folder. Throws an `Error` that gives the line.
Config read_config(const FileSystem& files, const Path& path, const Path& bound = {});

/// Throws an `Error` that gives the place and the nearest id.
const Rule& rule_at(std::string_view id, Span span);

}  // namespace rolecall
