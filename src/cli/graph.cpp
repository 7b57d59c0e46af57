// Runs `rolecall graph`, and prints DOT unless `--format` asks for Mermaid or JSON.

#include "rolecall/commands/graph.h"

#include <ostream>

#include "commands.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_graph(const Arguments& arguments, const FileSystem& files, const Console& console) {
  const std::vector<AccessGraph> graphs = draw_graphs(arguments.check.project, files);
  if (arguments.format == "json") {
    console.out << json_report(graphs);
  } else {
    console.out << (arguments.format == "mermaid" ? mermaid_report(graphs) : dot_report(graphs));
  }
  return kClean;
}

}  // namespace rolecall
