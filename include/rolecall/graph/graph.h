// The access graph: which service accounts, nodes and roles can reach which roles, clusters and
// Auto Scaling groups. Each edge between roles has been confirmed by the evaluator.

#pragma once

#include <functional>

#include "rolecall/workload/simulation.h"

namespace rolecall {

struct AccessGraph {
  struct Node {
    enum class Kind : uint8_t {
      ServiceAccount,
      Nodes,
      Role,
      Principal,
      Policy,
      Group,
      Cluster,
      Service,
      Admin
    };
    Kind kind;
    std::string label;
    Span span;  // of a role that the code declares; valid while the model lives
  };
  struct Edge {
    enum class Kind : uint8_t { Assume, Pass, Attach, Scale, Call, Access, Escalate };
    Kind kind;
    size_t from = 0;
    size_t to = 0;
    std::string label;
    Span span;               // valid while the model lives
    bool denied = false;     // the access is needed or configured, but the policies refuse it
    bool dangerous = false;  // on one of `paths`, or a change to another cluster's nodes
  };
  /// The shortest escalation path from a node's or a controller's role to one goal.
  struct Path {
    enum class Goal : uint8_t { AccountAdmin, ClusterAdmin, OtherCluster };
    Goal goal;
    std::vector<size_t> edges;
  };

  std::string title;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Path> paths;
};

std::string_view name_of(AccessGraph::Node::Kind kind);
std::string_view name_of(AccessGraph::Edge::Kind kind);

/// Returns the span of the grant that makes a role an administrator of the account, or an empty
/// span if it is not one.
using AdminTest = std::function<Span(const Role&)>;

/// Builds the graph of the roles that run a workload or have access to a cluster, and of the roles
/// that the workloads can reach.
AccessGraph build_graph(const Model& model, const std::vector<Simulation>& simulations,
                        const AdminTest& admin_grant);

}  // namespace rolecall
