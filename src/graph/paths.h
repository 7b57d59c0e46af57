#pragma once

#include "rolecall/graph/graph.h"

namespace rolecall {

/// What an edge attains for a path from `start`, if anything.
using GoalTest = std::function<std::optional<AccessGraph::Path::Goal>(size_t start, size_t edge)>;

/// Adds the shortest path from each start to each kind of goal, and marks its edges.
void find_paths(AccessGraph& graph, const std::vector<size_t>& starts, const GoalTest& goal_of);

}  // namespace rolecall
