// Finds the escalation paths in an access graph.

#pragma once

#include "rolecall/graph/graph.h"

namespace rolecall {

/// Returns the goal, if any, that a path from the node `start` reaches by taking `edge`.
using GoalTest = std::function<std::optional<AccessGraph::Path::Goal>(size_t start, size_t edge)>;

/// Adds the shortest path from each start to each kind of goal, and marks its edges as dangerous.
void find_paths(AccessGraph& graph, const std::vector<size_t>& starts, const GoalTest& goal_of);

}  // namespace rolecall
