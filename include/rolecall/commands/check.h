#pragma once

// The pipeline behind `rolecall check`.

#include <string>
#include <vector>

#include "rolecall/commands/simulate.h"
#include "rolecall/finding/finding.h"
#include "rolecall/project/discover.h"

namespace rolecall {

struct CheckOptions {
  ProjectOptions project;
  bool with_fixes = false;
  bool with_roll_tables = false;
  std::string fail_on;  // empty: as configured
  std::string baseline;
  std::string write_baseline;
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
  std::vector<RollTable> roll_tables;
  std::vector<Path> read_files;  // that were read although their names do not suggest it
  // For a baseline that is to be written: its findings, and the files that they are all of.
  std::vector<Finding> accepted;
  std::vector<Path> checked_files;

  size_t count(Severity severity) const;
};

/// The result does not depend on the order of the paths or on the number of jobs. Throws `Error`.
Outcome check(const CheckOptions& options, const FileSystem& files);

}  // namespace rolecall
