// Builds the graph in stages: cluster access, then each workload's role with its users and calls,
// then the roles that can be reached from those, and last the escalation paths.

#include "rolecall/graph/graph.h"

#include <set>

#include "hops.h"
#include "paths.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/trust.h"

namespace rolecall {
namespace {

using NodeKind = AccessGraph::Node::Kind;
using EdgeKind = AccessGraph::Edge::Kind;
using Goal = AccessGraph::Path::Goal;

/// Labels a role by its name, or by its address in the code if part of the name is unknown.
std::string label_of(const std::string& name, const std::string& address) {
  return display(has_symbol(name) && !address.empty() ? address : name);
}

class GraphBuilder {
 public:
  GraphBuilder(const Model& model, const std::vector<Simulation>& simulations,
               const AdminTest& admin_grant)
      : model_(model), admin_grant_(admin_grant) {
    for (const Simulation& simulation : simulations)
      simulations_[simulation.role].push_back(&simulation);
  }

  AccessGraph build() && {
    add_access();
    std::vector<size_t> starts;
    for (const auto& [role, simulations] : simulations_) {
      starts.push_back(role_node(*role));
      homes_[starts.back()] = simulations[0]->workload.location.cluster;
      add_users(*role);
      for (const Simulation* simulation : simulations) add_calls(*simulation);
    }
    const HopFinder finder(
        model_,
        [&](const Role& role) { return cluster_admins_.contains(&role) || admin_span(role); },
        [&](const Role& role) { return simulations_.contains(&role); });
    std::set<const Role*> explored;
    std::vector<const Role*> waiting;
    waiting.reserve(simulations_.size());
    for (const auto& [role, simulations] : simulations_) waiting.push_back(role);
    while (!waiting.empty()) {
      const Role* role = waiting.back();
      waiting.pop_back();
      if (explored.insert(role).second) explore(*role, finder, waiting);
    }
    find_paths(graph_, starts, [&](size_t start, size_t edge) { return goal_of(start, edge); });
    return std::move(graph_);
  }

 private:
  size_t node(NodeKind kind, const std::string& label) {
    const auto [entry, is_new] = nodes_.try_emplace({kind, label}, graph_.nodes.size());
    if (is_new) graph_.nodes.push_back({kind, label});
    return entry->second;
  }

  size_t role_node(const Role& role) {
    const auto [entry, is_new] = role_nodes_.try_emplace(&role, graph_.nodes.size());
    if (!is_new) return entry->second;
    std::string label = label_of(role.name, role.address);
    if (label.empty())
      label = simulations_.contains(&role)
                  ? format_text("for {}", simulations_[&role][0]->profile().title)
                  : "unnamed";
    graph_.nodes.push_back({NodeKind::Role, label, role.span});
    return entry->second;
  }

  AccessGraph::Edge& edge(EdgeKind kind, size_t from, size_t to, std::string label,
                          Span span = {}) {
    return graph_.edges.emplace_back(AccessGraph::Edge{kind, from, to, std::move(label), span});
  }

  Span admin_span(const Role& role) {
    const auto [entry, is_new] = admins_.try_emplace(&role);
    if (is_new) entry->second = admin_grant_(role);
    return entry->second;
  }

  void add_entry(const std::string& principal, const std::string& cluster, const std::string& label,
                 bool admin, Span span) {
    const Role* role = model_.role_named(principal);
    const size_t from = role != nullptr
                            ? role_node(*role)
                            : node(NodeKind::Principal, display(after_last(principal, ':')));
    if (admin) admin_edges_.insert(graph_.edges.size());
    if (admin) cluster_admins_.insert(role);
    edge(EdgeKind::Access, from,
         node(NodeKind::Cluster, cluster.empty() ? "cluster" : display(cluster)),
         admin ? "administers" : label, span);
  }

  void add_access() {
    for (const Cluster& cluster : model_.clusters) node(NodeKind::Cluster, display(cluster.name));
    for (const AccessEntry& entry : model_.entries) {
      std::vector<std::string> names;
      const AccessPolicy* admin = nullptr;
      for (const AccessPolicy& policy : entry.policies) {
        names.push_back(display(replace_all(
            replace_all(after_last(policy.arn.value, '/'), "AmazonEKS", ""), "Policy", "")));
        if (policy.grants_admin() == Truth::Yes) admin = &policy;
      }
      add_entry(
          entry.principal.value, entry.cluster,
          format_text("{}{}{}", entry.type.value, names.empty() ? "" : ": ", join_words(names)),
          admin != nullptr, admin != nullptr ? admin->arn.span : entry.principal.span);
    }
    for (const AuthMapping& mapping : model_.mappings)
      add_entry(mapping.arn, model_.location.cluster, "aws-auth",
                mapping.grants_admin() == Truth::Yes, mapping.span);
    for (const NodePool& pool : model_.pools) {
      const auto is_mapped = [&](const AuthMapping& mapping) { return mapping.arn == pool.role; };
      if (pool.admitted && !pool.role.empty() && std::ranges::none_of(model_.mappings, is_mapped) &&
          joined_.emplace(pool.role).second)
        add_entry(pool.role, pool.cluster, "joins", false, pool.span);
    }
  }

  void add_users(const Role& role) {
    const size_t to = role_node(role);
    for (const NodePool& pool : model_.pools) {
      if (model_.role_named(pool.role) == &role)
        edge(EdgeKind::Assume, node(NodeKind::Nodes, short_name(pool.name)), to, "runs as");
    }
    const Policy* trust = role.layers.resource.empty() ? nullptr : role.layers.resource[0];
    const std::vector<Entrance> entrances =
        trust == nullptr ? std::vector<Entrance>() : entrances_of(*trust);
    for (const ServiceAccount& account : role.service_accounts) {
      const auto admits = [&](const Entrance& entrance) {
        return entrance.is_for_pods() && (entrance.service != nullptr) == account.pod_identity &&
               !try_entrance(*trust, entrance, &account);
      };
      edge(EdgeKind::Assume,
           node(NodeKind::ServiceAccount, format_text("{}/{}", account.name_space, account.name)),
           to, account.pod_identity ? "Pod Identity" : "IRSA")
          .denied = !entrances.empty() && std::ranges::none_of(entrances, admits);
    }
    for (const Entrance& entrance :
         role.service_accounts.empty() ? entrances : std::vector<Entrance>()) {
      for (const Operand* subject : subjects_of(entrance)) {
        edge(EdgeKind::Assume,
             node(NodeKind::ServiceAccount,
                  replace_all(display(replace_all(subject->text, kSubjectPrefix, "")), ":", "/")),
             to, std::string(entrance.title()))
            .denied = try_entrance(*trust, entrance).has_value();
      }
    }
  }

  /// A name for display, with `*` in place of an unknown suffix, such as one that AWS will
  /// generate.
  static std::string short_name(const std::string& name) {
    const size_t start = name.find(kSymbolLead);
    return start > 1 && start != std::string::npos ? name.substr(0, start) + "*" : display(name);
  }

  void add_calls(const Simulation& simulation) {
    const size_t from = role_node(*simulation.role);
    std::map<std::pair<size_t, bool>, std::vector<std::string_view>> calls;
    for (const CallResult& result : simulation.results) {
      const bool denied = result.decision.denied();
      const bool on_group = result.target.shape != nullptr && result.target.shape->kind == "group";
      if (denied ? result.need == Need::OptIn || simulation.grants_are_hidden() : !on_group)
        continue;
      const std::string group = result.target.resource.name.empty()
                                    ? "the cluster's groups"
                                    : short_name(result.target.resource.name);
      add_unique(
          calls[{on_group ? node(NodeKind::Group, group)
                          : node(NodeKind::Service, std::string(before(result.call->action, ":"))),
                 denied}],
          after(result.call->action, ":"));
    }
    for (const auto& [target, actions] : calls) {
      const bool scales = graph_.nodes[target.first].kind == NodeKind::Group;
      if (scales && !target.second) scalings_[{from, target.first}] = graph_.edges.size();
      edge(scales ? EdgeKind::Scale : EdgeKind::Call, from, target.first,
           target.second ? join_words(actions, "and", 2) : "scales")
          .denied = target.second;
    }
    const CallResult* cross_call =
        find_first(simulation.cross_cluster,
                   [](const CallResult& result) { return result.call->confined > Severity::Note; });
    if (cross_call != nullptr)
      edge(EdgeKind::Scale, from,
           node(NodeKind::Group, cross_call->target.described()
                                     ? short_name(cross_call->target.resource.name)
                                     : "another cluster's nodes"),
           "can change")
          .dangerous = true;
  }

  void explore(const Role& role, const HopFinder& finder, std::vector<const Role*>& waiting) {
    const size_t from = role_node(role);
    for (const Attachment& attached : role.attachments)
      edge(EdgeKind::Attach, from, node(NodeKind::Policy, short_name(attached.name)), "");
    if (const Span grant = admin_span(role)) {
      edge(EdgeKind::Escalate, from, node(NodeKind::Admin, "account admin"), "can become", grant);
      return;
    }
    for (const Hop& hop : finder.hops_from(role)) {
      if (hop.kind == EdgeKind::Escalate) {
        // The changed role gets a separate node. Otherwise anyone who can merely assume the role
        // would seem to reach account admin too.
        const size_t changed =
            node(NodeKind::Role, label_of(hop.to->name, hop.to->address) + " (changed)");
        edge(EdgeKind::Assume, from, changed, std::string(hop.words), hop.span);
        edge(EdgeKind::Escalate, changed, node(NodeKind::Admin, "account admin"), "is then",
             hop.to->span);
        continue;
      }
      edge(hop.kind, from, role_node(*hop.to), std::string(hop.words), hop.span);
      waiting.push_back(hop.to);
    }
    if (!grants(role.layers.identity, *catalog::find_action("autoscaling:SetDesiredCapacity")))
      return;
    for (const Resource& group : model_.resources) {
      if (group.kind == "group") add_reach(role, group);
    }
  }

  /// Adds an edge if `role` can scale `group` and a tag tells which cluster owns the group. This
  /// finds paths to another cluster's nodes, including through roles that run no workload.
  void add_reach(const Role& role, Resource group) {
    const Tag* owner = find_first(
        group.tags, [](const Tag& tag) { return tag.key.starts_with(group_tags().owner_prefix); });
    group.type = "autoScalingGroup";
    if (group.arn.empty())
      group.arn = format_text("{}:autoscaling:", before(role.arn, ":iam:")) + symbol("region") +
                  ":" + symbol("account") + ":autoScalingGroup:id:autoScalingGroupName/" +
                  group.name;
    const Decision decision =
        decide_own_call(role.layers, request_for("autoscaling:SetDesiredCapacity", group, {}));
    if (owner == nullptr || decision.verdict != Verdict::Allow) return;
    const size_t from = role_node(role);
    const size_t to = node(NodeKind::Group, short_name(group.name));
    const auto [known, is_new] = scalings_.try_emplace({from, to}, graph_.edges.size());
    if (is_new) edge(EdgeKind::Scale, from, to, "scales");
    graph_.edges[known->second].span =
        place_of_grant(role, decision, "autoscaling:SetDesiredCapacity");
    scaled_[known->second] = after_last(owner->key, '/');
  }

  std::optional<Goal> goal_of(size_t start, size_t index) const {
    const AccessGraph::Edge& step = graph_.edges[index];
    if (step.kind == EdgeKind::Escalate) return Goal::AccountAdmin;
    if (admin_edges_.contains(index)) return Goal::ClusterAdmin;
    const auto scaled = scaled_.find(index);
    const std::string& home = homes_.at(start);
    const bool elsewhere = scaled != scaled_.end() && !home.empty() && scaled->second != home &&
                           model_.are_different_clusters(scaled->second, home);
    return elsewhere ? std::optional(Goal::OtherCluster) : std::nullopt;
  }

  const Model& model_;
  const AdminTest& admin_grant_;
  AccessGraph graph_;
  std::map<const Role*, std::vector<const Simulation*>> simulations_;
  std::map<std::pair<NodeKind, std::string>, size_t> nodes_;
  std::map<const Role*, size_t> role_nodes_;
  std::map<const Role*, Span> admins_;
  std::set<const Role*> cluster_admins_;
  std::set<size_t> admin_edges_;
  std::set<std::string> joined_;
  std::map<std::pair<size_t, size_t>, size_t> scalings_;  // the edge from a role to a group
  std::map<size_t, std::string> homes_;                   // each start's cluster
  std::map<size_t, std::string> scaled_;                  // the cluster whose group an edge scales
};

}  // namespace

std::string_view name_of(NodeKind kind) {
  constexpr std::array kNames = {"service account", "nodes",   "role",    "principal", "policy",
                                 "group",           "cluster", "service", "admin"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view name_of(EdgeKind kind) {
  constexpr std::array kNames = {"assume", "pass", "attach", "scale", "call", "access", "escalate"};
  return kNames[static_cast<size_t>(kind)];
}

AccessGraph build_graph(const Model& model, const std::vector<Simulation>& simulations,
                        const AdminTest& admin_grant) {
  return GraphBuilder(model, simulations, admin_grant).build();
}

}  // namespace rolecall
