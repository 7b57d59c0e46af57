// Applies rule settings, ignores and baselines to what the rules found.

#pragma once

#include "comments.h"
#include "rolecall/commands/check.h"
#include "rolecall/project/project.h"

namespace rolecall {

/// A file that the run read.
struct CheckedFile {
  /// The run checked it in full. Otherwise it was only evidence, and may have findings that this
  /// run did not see, so its ignores are not reported as unused.
  bool is_own = false;
  std::vector<InlineIgnore> ignores;
};

using CheckedFiles = std::map<Path, CheckedFile>;

/// Removes suppressed findings from `outcome`, reports unused ignores and baseline entries, and
/// sets `outcome.fails`. Throws `Error`.
void apply_suppressions(Outcome& outcome, CheckedFiles& checked_files, Project& project,
                        const FileSystem& files, const CheckOptions& options);

}  // namespace rolecall
