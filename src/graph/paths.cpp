// Runs a breadth-first search from each start, leaving out denied edges and policy attachments.

#include "paths.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

using Network =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, size_t>;

/// Edges are examined in order of distance, so the first that attains a goal ends a shortest path.
struct PathRecorder : boost::default_bfs_visitor {
  void tree_edge(Network::edge_descriptor edge, const Network& network) const {
    arrivals[target(edge, network)] = network[edge];
  }

  void examine_edge(Network::edge_descriptor edge, const Network& network) const {
    const auto goal = goal_of(start, network[edge]);
    if (!goal || contains(attained, *goal)) return;
    attained.push_back(*goal);
    AccessGraph::Path& path = graph.paths.emplace_back(AccessGraph::Path{*goal, {network[edge]}});
    for (size_t node = source(edge, network); node != start;
         node = graph.edges[arrivals[node]].from)
      path.edges.push_back(arrivals[node]);
    std::ranges::reverse(path.edges);
    for (const size_t step : path.edges) graph.edges[step].dangerous = true;
  }

  AccessGraph& graph;
  const GoalTest& goal_of;
  size_t start;
  std::vector<size_t>& arrivals;
  std::vector<AccessGraph::Path::Goal>& attained;
};

}  // namespace

void find_paths(AccessGraph& graph, const std::vector<size_t>& starts, const GoalTest& goal_of) {
  Network network(graph.nodes.size());
  for (size_t i = 0; i < graph.edges.size(); ++i) {
    const AccessGraph::Edge& edge = graph.edges[i];
    if (!edge.denied && edge.kind != AccessGraph::Edge::Kind::Attach)
      add_edge(edge.from, edge.to, i, network);
  }
  std::vector<size_t> arrivals(graph.nodes.size());
  for (const size_t start : starts) {
    std::vector<AccessGraph::Path::Goal> attained;
    breadth_first_search(network, start,
                         visitor(PathRecorder{{}, graph, goal_of, start, arrivals, attained}));
  }
}

}  // namespace rolecall
