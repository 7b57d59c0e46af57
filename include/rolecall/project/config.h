// The contents of a .rolecall.yaml file. Its paths are made relative to the working folder as it is
// read.

#pragma once

#include <map>

#include "rolecall/finding/finding.h"
#include "rolecall/fs/file_system.h"
#include "rolecall/project/settings.h"
#include "rolecall/text/path_patterns.h"

namespace rolecall {

/// An entry of `paths`: settings for the files that match.
struct PathSection {
  PathPatterns match;
  Settings settings;
};

/// An entry of `roles`: policy files that the user says form one role.
struct RoleSection {
  std::string name;
  std::vector<Path> files;
  std::span<const Value> managed;  // names or ARNs of the AWS managed policies attached to it
  bool partial = false;            // the role has further policies that are not listed
  Settings settings;
};

/// An entry of `ignore`. A finding must match its rules, paths and Sids; an empty list matches all.
struct IgnoreEntry {
  std::vector<const Rule*> rules;  // with categories expanded
  PathPatterns paths;              // relative to the configuration's folder
  Path only_path;                  // set if the patterns can match only one file
  std::vector<std::string_view> sids;
  Span span;
};

struct Config {
  SourcePtr source;  // null for the defaults
  Settings settings;
  std::string fail_on;
  Path baseline;
  PathPatterns exclude;
  /// The severities that the user set. `std::nullopt` turns a rule off.
  std::map<const Rule*, std::optional<Severity>> severities;
  std::vector<PathSection> paths;
  std::vector<RoleSection> roles;
  std::vector<IgnoreEntry> ignores;
  /// The files that its settings name, such as a boundary or an SCP. They are not checked.
  std::vector<Path> given;
};

/// Reads a configuration. If `bound` is set, the file and all that it names must lie in that
/// folder; this applies to one that was found by searching, and not named by `--config`. Throws an
/// `Error` that gives the line.
Config read_config(const FileSystem& files, ProfileFiles& profiles, const Path& path,
                   const Path& bound = {});

/// The rule with this id. If there is none, throws an `Error` at `span` that suggests the nearest.
const Rule& rule_at(std::string_view id, Span span);

}  // namespace rolecall
