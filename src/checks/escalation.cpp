// Reports paths in the access graph by which a node's or a controller's role can become an account
// or cluster administrator, or scale another cluster's nodes.

#include "rules.h"

namespace rolecall {

AccessGraph access_graph(const Analysis& analysis) {
  return build_graph(analysis.model, analysis.simulations,
                     [&](const Role& role) { return admin_grant(role, analysis); });
}

void check_escalation(const Analysis& analysis, Findings& findings) {
  using Goal = AccessGraph::Path::Goal;
  if (!analysis.model.declared || analysis.simulations.empty()) return;
  const AccessGraph graph = access_graph(analysis);
  const auto words = [&](const AccessGraph::Edge& step) {
    return format_text("{} {}", step.label, graph.nodes[step.to].label);
  };
  for (const AccessGraph::Path& path : graph.paths) {
    // Other rules report what a role can do in one step, except for administering a cluster.
    if (path.edges.size() == 1 && path.goal != Goal::ClusterAdmin) continue;
    constexpr std::array kGoals = {"become an administrator of the account", "administer a cluster",
                                   "scale another cluster's nodes"};
    const AccessGraph::Edge& first = graph.edges[path.edges[0]];
    std::vector<std::string> steps;
    steps.reserve(path.edges.size());
    for (const size_t edge : path.edges) steps.push_back(words(graph.edges[edge]));
    Finding& finding = findings.add(
        "escalation-path", first.span,
        format_text("the role {} can {}: it {}", graph.nodes[first.from].label,
                    kGoals[static_cast<size_t>(path.goal)], joined(steps, ", which ")));
    finding.at(path.goal == Goal::OtherCluster ? Severity::Warning : Severity::Error)
        .advise(steps.size() == 1 ? "every pod on such a node, or in such a controller, has that "
                                    "access; give it to a role of its own"
                                  : "break any one of these steps")
        .also(graph.nodes[first.from].span, "the role");
    finding.subject = graph.nodes[first.from].label + kGoals[static_cast<size_t>(path.goal)];
    for (size_t i = 0; i < steps.size(); ++i) {
      const AccessGraph::Edge& step = graph.edges[path.edges[i]];
      const std::string text =
          format_text("step {}: {} {}", i + 1, graph.nodes[step.from].label, steps[i]);
      i == 0 ? finding.label(text) : finding.also(step.span, text);
      finding.flow.push_back({locate(step.span), text});
    }
  }
}

}  // namespace rolecall
