#include <ostream>
#include <set>

#include "commands.h"
#include "rolecall/checks/checks.h"
#include "rolecall/import/import.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_graph(const Arguments& arguments, const Console& console) {
  CheckOptions options = arguments.check;
  if (options.paths.empty()) options.paths = {"."};
  std::vector<AccessGraph> graphs;
  std::set<std::string> drawn;  // each file of a loose role brings the whole role
  visit_units(options, [&](const Analysis& analysis, const WorkloadOptions& /*workload*/) {
    const Estate& estate = analysis.estate;
    AccessGraph graph = access_graph(analysis);
    const std::string& path =
        estate.declared || analysis.rolls.empty() || analysis.rolls[0].role->layers.identity.empty()
            ? estate.sources[0]->path().shown()
            : analysis.rolls[0].role->layers.identity[0]->node->span.source->path().shown();
    graph.title = is_terraform_code(path) ? path.substr(0, path.rfind('/') + 1) + "*.tf" : path;
    for (AccessGraph::Edge& edge : graph.edges) edge.span = {};
    for (AccessGraph::Node& node : graph.nodes) node.span = {};
    if (!graph.nodes.empty() && drawn.insert(graph.title).second)
      graphs.push_back(std::move(graph));
  });
  if (graphs.empty())
    throw Error(
        "there is nothing to draw: the files hold no cluster, and no role of a known workload");
  if (arguments.format == "json") {
    console.out << json_report(graphs);
  } else {
    console.out << (arguments.format == "mermaid" ? mermaid_report(graphs) : dot_report(graphs));
  }
  return kClean;
}

}  // namespace rolecall
