#pragma once

// The pipeline behind `rolecall check`.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "rolecall/engine/simulate.h"
#include "rolecall/engine/surroundings.h"
#include "rolecall/finding/finding.h"

namespace rolecall {

struct CheckOptions {
  std::vector<std::string> paths;
  std::string stdin_filename;
  Facts facts;
  unsigned jobs = 0;  // zero: one for each core
  bool with_fixes = false;
  bool with_rolls = false;
  std::string config;  // empty: the nearest to each file
  bool no_config = false;
  bool force_exclude = false;  // the configuration's excludes hold for named files too
  bool respect_gitignore = true;
  std::string fail_on;  // empty: as configured
  std::string baseline;
  std::string write_baseline;
  /// Called with the files done and their total while a run is slow, and with zeros at its end.
  std::function<void(size_t, size_t)> progress;
  /// Text to check in place of a file's own. Under a real path, it serves every spelling.
  std::map<std::string, std::string> overlay;
};

/// The name under which standard input is reported. Its text must be in the overlay.
inline std::string stdin_path(const CheckOptions& options) {
  return options.stdin_filename.empty() ? "<stdin>" : options.stdin_filename;
}

struct Skipped {
  std::string path;
  std::string reason;
};

struct Outcome {
  std::vector<Finding> findings;
  std::vector<Skipped> skipped;
  std::vector<std::string> errors;  // files that were asked for, and could not be read
  size_t files = 0;
  size_t policies = 0;
  size_t roles = 0;
  size_t undecided = 0;
  size_t ignored = 0;
  size_t baselined = 0;
  bool fails = false;
  std::vector<RollTable> rolls;
  std::vector<std::string> read_files;  // that were read although their names do not suggest it
  // For a baseline that is to be written: its findings, and the files that they are all of.
  std::vector<Finding> accepted;
  std::vector<std::string> checked_files;

  size_t count(Severity severity) const;
};

/// The result does not depend on the order of the paths or on the number of jobs. Throws `Error`.
Outcome check(const CheckOptions& options);

struct Analysis;
using UnitVisitor = std::function<void(const Analysis&, const WorkloadOptions&)>;

/// Forms the roles as `check` does, and hands over each file's in turn. Throws `Error`.
void visit_units(CheckOptions options, const UnitVisitor& visit);

/// The facts of the flags, and of the configuration for the first path. Throws `Error`.
Facts configured_facts(const CheckOptions& options);

}  // namespace rolecall
