// `rolecall graph`: graphs of who can reach what, for the report module to draw.

#pragma once

#include "rolecall/graph/graph.h"
#include "rolecall/project/options.h"

namespace rolecall {

/// One graph for each unit that has something to draw. Throws `Error` if there is none, or if a
/// unit cannot be loaded.
std::vector<AccessGraph> draw_graphs(const ProjectOptions& options, const FileSystem& files);

}  // namespace rolecall
