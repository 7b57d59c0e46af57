// `rolecall graph`.

#pragma once

#include "rolecall/graph/graph.h"
#include "rolecall/project/options.h"

namespace rolecall {

/// One graph for each unit that has something to draw. Throws `Error`, also if none has.
std::vector<AccessGraph> draw_graphs(const ProjectOptions& options, const FileSystem& files);

}  // namespace rolecall
