// `rolecall check` as a function: its options, and the outcome that the reports are made from.

#pragma once

#include <string>
#include <vector>

#include "rolecall/commands/simulate.h"
#include "rolecall/finding/finding.h"
#include "rolecall/project/discover.h"

namespace rolecall {

class Baseline;

struct CheckOptions {
  ProjectOptions project;
  bool with_fixes = false;        // work out a fix for each finding that has one
  bool with_roll_tables = false;  // fill `Outcome::roll_tables`
  std::string fail_on;            // empty: as configured
  std::string baseline;
  std::string write_baseline;
  /// Findings that are not reported, as they are not new; see `findings_at_base`.
  std::shared_ptr<const Baseline> old_findings;
  /// Put every finding in `Outcome::accepted`, and apply no baseline. `write_baseline` implies it.
  bool accepts_all = false;

  bool records_findings() const { return accepts_all || !write_baseline.empty(); }
};

struct Outcome {
  std::vector<Finding> findings;
  std::vector<Skipped> skipped;
  std::vector<std::string> errors;  // files that were asked for, and could not be read
  size_t files = 0;
  size_t policies = 0;
  size_t roles = 0;
  size_t undecided = 0;  // calls whose verdict depends on an unknown value
  size_t ignored = 0;    // findings suppressed by a comment or by the configuration
  size_t baselined = 0;  // findings that a baseline accepts
  size_t not_new = 0;    // findings that the merge base has too
  bool fails = false;    // some finding reaches the `fail-on` severity
  std::vector<RollTable> roll_tables;
  /// Files that were read although they lack a policy extension. A report must not overwrite them.
  std::vector<Path> read_files;
  // For `--write-baseline`: the findings to record, and the files whose entries they replace.
  std::vector<Finding> accepted;
  std::vector<Path> checked_files;

  size_t count(Severity severity) const;
};

/// The result does not depend on the order of the paths or on the number of jobs. Throws `Error`.
Outcome check(const CheckOptions& options, const FileSystem& files);

}  // namespace rolecall
