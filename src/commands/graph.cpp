// Builds and titles each unit's access graph, and clears its spans so that it outlives the unit.

#include "rolecall/commands/graph.h"

#include <set>

#include "analyses.h"
#include "rolecall/import/import.h"

namespace rolecall {

std::vector<AccessGraph> draw_graphs(const ProjectOptions& options, const FileSystem& files) {
  std::vector<AccessGraph> graphs;
  std::set<std::string> drawn;  // by title, as a loose role is loaded once for each of its files
  for_each_analysis(
      options, files, [&](const Analysis& analysis, const WorkloadOptions& /*workload*/) {
        const Model& model = analysis.model;
        AccessGraph graph = access_graph(analysis);
        const std::string& path = model.declared || analysis.simulations.empty() ||
                                          analysis.simulations[0].role->layers.identity.empty()
                                      ? model.sources[0]->path().shown()
                                      : analysis.simulations[0]
                                            .role->layers.identity[0]
                                            ->node->span.source->path()
                                            .shown();
        graph.title = is_terraform_code(path) ? path.substr(0, path.rfind('/') + 1) + "*.tf" : path;
        for (AccessGraph::Edge& edge : graph.edges) edge.span = {};
        for (AccessGraph::Node& node : graph.nodes) node.span = {};
        if (!graph.nodes.empty() && drawn.insert(graph.title).second)
          graphs.push_back(std::move(graph));
      });
  if (graphs.empty())
    throw Error(
        "there is nothing to draw: the files hold no cluster, and no role of a known workload");
  return graphs;
}

}  // namespace rolecall
