#pragma once

// Applies rule settings, ignores and baselines to what the rules found.

#include "comments.h"
#include "rolecall/commands/check.h"
#include "rolecall/project/project.h"

namespace rolecall {

struct CheckedFile {
  bool is_own = false;  // else it was only evidence, and may have findings that this run lacks
  std::vector<InlineIgnore> ignores;
};

using CheckedFiles = std::map<Path, CheckedFile>;

/// Also settles whether the outcome fails. Throws `Error`.
void apply_suppressions(Outcome& outcome, CheckedFiles& checked_files, Project& project,
                        const FileSystem& files, const CheckOptions& options);

}  // namespace rolecall
