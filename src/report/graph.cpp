// The access graph as DOT, Mermaid and JSON.

#include <map>

#include "json_text.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

using Node = AccessGraph::Node;
using Edge = AccessGraph::Edge;

constexpr std::string_view kDeniedColour = "#b35900";
constexpr std::string_view kDangerColour = "#cc0000";

/// Shortens a long label in the middle. A name built from unknown values can be wider than the rest
/// of the picture.
std::string clipped(const std::string& label) {
  constexpr size_t kWidest = 64;
  if (label.size() <= kWidest) return label;
  size_t head = kWidest / 2;
  size_t tail = label.size() - head + 3;
  while (head > 0 && is_continuation(label[head])) --head;
  while (is_continuation(label[tail])) ++tail;
  return label.substr(0, head) + "..." + label.substr(tail);
}

/// The lines of each node's label. A role lists its policies in its own box, as a box for each
/// would clutter the picture.
std::vector<std::vector<std::string>> lines_of(const AccessGraph& graph) {
  constexpr size_t kMostLines = 8;
  std::vector<std::vector<std::string>> lines;
  lines.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes)
    lines.push_back({node.kind == Node::Kind::Admin
                         ? node.label
                         : format_text("{}: {}", name_of(node.kind), clipped(node.label))});
  for (const Edge& edge : graph.edges) {
    std::vector<std::string>& own = lines[edge.from];
    if (edge.kind == Edge::Kind::Attach && own.size() <= kMostLines)
      own.push_back(own.size() == kMostLines ? "and more"
                                             : "+ " + clipped(graph.nodes[edge.to].label));
  }
  return lines;
}

std::string words_of(const Edge& edge) {
  return edge.denied ? "denied: " + edge.label : edge.label;
}

std::string dot_text(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""), "&",
                     "&amp;");
}

std::string mermaid_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text))
    escaped += std::string_view("\"#&<>`|%;\\").contains(c) ? format_text("#{};", int{c})
                                                            : std::string(1, c);
  return escaped;
}

std::string_view colour_of(const Edge& edge) { return edge.denied ? kDeniedColour : kDangerColour; }

std::string dot_style(const Edge& edge) {
  if (!edge.denied && !edge.dangerous) return {};
  return format_text(R"(, color="{0}", fontcolor="{0}", {1})", colour_of(edge),
                     edge.denied ? "style=dashed" : "penwidth=2.5");
}

std::string_view mermaid_arrow(const Edge& edge) {
  if (edge.denied) return "-.->";
  return edge.dangerous ? "==>" : "-->";
}

}  // namespace

std::string dot_report(const std::vector<AccessGraph>& graphs) {
  constexpr std::array kFills = {"#dbeafe", "#dbeafe", "#f3f4f6", "#f3f4f6", "#ffffff",
                                 "#dcfce7", "#fef9c3", "#ffffff", "#fecaca"};
  std::string out =
      "digraph rolecall {\n  rankdir=LR;\n  graph [fontname=Helvetica, labeljust=l];\n  node "
      "[fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\"];\n  edge "
      "[fontname=Helvetica, fontsize=10];\n";
  for (size_t unit = 0; unit < graphs.size(); ++unit) {
    const AccessGraph& graph = graphs[unit];
    const auto lines = lines_of(graph);
    out +=
        format_text("  subgraph cluster_{} {{\n    label=\"{}\";\n", unit, dot_text(graph.title));
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      std::string label;
      for (const std::string& line : lines[i]) label += dot_text(line) + "\\l";
      if (graph.nodes[i].kind != Node::Kind::Policy)
        out += format_text("    n{}_{} [label=\"{}\", fillcolor=\"{}\"];\n", unit, i, label,
                           kFills[static_cast<size_t>(graph.nodes[i].kind)]);
    }
    for (const Edge& edge : graph.edges) {
      if (edge.kind != Edge::Kind::Attach)
        out += format_text("    n{0}_{1} -> n{0}_{2} [label=\"{3}\"{4}];\n", unit, edge.from,
                           edge.to, dot_text(words_of(edge)), dot_style(edge));
    }
    out += "  }\n";
  }
  return out + "}\n";
}

std::string mermaid_report(const std::vector<AccessGraph>& graphs) {
  std::string out = "flowchart LR\n";
  std::string styles;
  size_t links = 0;
  for (size_t unit = 0; unit < graphs.size(); ++unit) {
    const AccessGraph& graph = graphs[unit];
    auto lines = lines_of(graph);
    out += format_text("  subgraph u{}[\"{}\"]\n", unit, mermaid_text(graph.title));
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      for (std::string& line : lines[i]) line = mermaid_text(line);
      if (graph.nodes[i].kind != Node::Kind::Policy)
        out += format_text("    n{}_{}(\"{}\")\n", unit, i, joined(lines[i], "<br>"));
    }
    for (const Edge& edge : graph.edges) {
      if (edge.kind == Edge::Kind::Attach) continue;

      out += format_text("    n{0}_{1} {3}|\"{4}\"| n{0}_{2}\n", unit, edge.from, edge.to,
                         mermaid_arrow(edge), mermaid_text(words_of(edge)));
      if (edge.denied || edge.dangerous)
        styles += format_text("  linkStyle {0} stroke:{1},color:{1}\n", links, colour_of(edge));
      ++links;
    }
    out += "  end\n";
  }
  return out + styles;
}

std::string json_report(const std::vector<AccessGraph>& graphs) {
  return dump_with_list(
      {{"version", 1}, {"graphs", "@items"}}, graphs, [](const AccessGraph& graph) {
        constexpr std::array kGoals = {"account-admin", "cluster-admin", "other-cluster"};
        Json json = {{"title", graph.title},
                     {"nodes", Json::array()},
                     {"edges", Json::array()},
                     {"paths", Json::array()}};
        for (const Node& node : graph.nodes)
          json["nodes"].push_back(
              {{"id", json["nodes"].size()}, {"kind", name_of(node.kind)}, {"label", node.label}});
        for (const Edge& edge : graph.edges) {
          json["edges"].push_back({{"from", edge.from},
                                   {"to", edge.to},
                                   {"kind", name_of(edge.kind)},
                                   {"label", edge.label},
                                   {"denied", edge.denied},
                                   {"dangerous", edge.dangerous}});
        }
        for (const AccessGraph::Path& path : graph.paths)
          json["paths"].push_back(
              {{"goal", kGoals[static_cast<size_t>(path.goal)]}, {"edges", path.edges}});
        return json;
      });
}

}  // namespace rolecall
