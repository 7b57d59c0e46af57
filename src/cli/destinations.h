#pragma once

// Where `check` writes its reports.

#include "commands.h"

namespace rolecall {

struct Destination {
  std::string format;
  std::string path;  // empty or "-": standard output

  bool is_standard_output() const { return path.empty() || path == "-"; }
};

/// The report of `--format`, then those of `--report`. Throws `Error`.
std::vector<Destination> destinations(const Arguments& arguments);

/// Throws `Error` if a report would replace another output of the run, or a file of a kind that
/// rolecall reads. `--output iam/*.json` with the report's name forgotten is the usual way.
void refuse_overwrites(const std::vector<Destination>& reports, const CheckOptions& options,
                       const Outcome& outcome, const FileSystem& files);

}  // namespace rolecall
