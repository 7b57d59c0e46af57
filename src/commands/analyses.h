// Loads and analyses units as `check` does, but without running the rules, for `why` and `graph`.

#pragma once

#include "rolecall/checks/checks.h"
#include "rolecall/project/discover.h"

namespace rolecall {

using AnalysisVisitor = std::function<void(const Analysis&, const WorkloadOptions&)>;

/// Visits each unit under the paths in turn. Throws `Error` if one cannot be read or does not
/// parse.
void for_each_analysis(ProjectOptions options, const FileSystem& files,
                       const AnalysisVisitor& visit);

}  // namespace rolecall
