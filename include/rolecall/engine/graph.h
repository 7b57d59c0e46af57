// `rolecall graph`.

#pragma once

#include "rolecall/engine/options.h"
#include "rolecall/graph/graph.h"

namespace rolecall {

/// One graph for each unit that has something to draw. Throws `Error`, also if none has.
std::vector<AccessGraph> draw_graphs(const ProjectOptions& options, const FileSystem& files);

}  // namespace rolecall
