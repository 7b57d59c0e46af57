// Where `check` writes its reports.

#pragma once

#include "commands.h"

namespace rolecall {

/// One report to write.
struct Destination {
  std::string format;
  std::string path;  // empty or "-": standard output

  bool is_standard_output() const { return path.empty() || path == "-"; }
};

/// The report of `--format`, then those of `--report`. Throws `Error`.
std::vector<Destination> destinations(const Arguments& arguments);

/// Throws `Error` if a report would overwrite another output of the run, or a file of a kind that
/// rolecall reads. The usual cause is `--output iam/*.json` with the report's name left out, which
/// makes the first policy the output.
void refuse_overwrites(const std::vector<Destination>& reports, const CheckOptions& options,
                       const Outcome& outcome, const FileSystem& files);

}  // namespace rolecall
