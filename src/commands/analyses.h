// Loads units as `check` does, for the commands that look at them in other ways.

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
