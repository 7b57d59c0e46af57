#include "rolecall/import/import.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

std::string mode_of(const NodePool& pool) {
  constexpr std::array kModes = {"managed", "self-managed", "fargate", "auto-mode", "karpenter"};
  return pool.windows == Truth::Yes ? "windows" : kModes[static_cast<size_t>(pool.kind)];
}

/// EC2_LINUX is the type that people copy, so the role's own policies may know better.
bool may_be_other_kind(const Role& role, const AccessEntry& entry, const Estate& estate) {
  const Cluster* cluster = estate.cluster_named(entry.cluster);
  const auto trusts_ec2 = [](const Statement& statement) {
    return std::ranges::any_of(statement.principals.items, [](const Principal& principal) {
      return has(principal.id.text, "ec2.");
    });
  };
  return (cluster != nullptr && cluster->auto_mode.is("true") == Truth::Yes) ||
         (!role.layers.resource.empty() &&
          std::ranges::none_of(role.layers.resource[0]->statements, trusts_ec2));
}

void connect_nodes(Estate& estate) {
  for (const NodePool& pool : estate.pools) {
    if (Role* role = estate.role_named(pool.role)) {
      add_unique(role->workloads, "node");
      add_unique(role->features, mode_of(pool));
      if (role->cluster.empty()) role->cluster = pool.cluster;
    }
  }
  for (const AccessEntry& entry : estate.entries) {
    Role* role = estate.role_named(entry.principal.value);
    if (role == nullptr || !role->features.empty()) continue;
    if (entry.type.value == "EC2") role->features = {"auto-mode"};
    if (entry.type.value == "EC2_WINDOWS") role->features = {"windows"};
    if (entry.type.value == "HYBRID_LINUX") role->features = {"hybrid"};
    if (entry.type.value == "FARGATE_LINUX") role->features = {"fargate"};
    if (entry.type.value == "EC2_LINUX" && !may_be_other_kind(*role, entry, estate))
      role->features = {"self-managed"};
    if (!role->features.empty() || entry.type.value == "EC2_LINUX")
      add_unique(role->workloads, "node");
  }
}

void connect_pods(Estate& estate) {
  for (const ServiceAccount& account : estate.service_accounts) {
    Role* role = estate.role_named(account.role_arn);
    if (role == nullptr) continue;
    role->service_accounts.push_back(account);
    if (role->cluster.empty()) role->cluster = account.cluster;
  }
  for (const AddOn& add_on : estate.add_ons) {
    Role* role = estate.role_named(add_on.role);
    if (role == nullptr || (add_on.name != "vpc-cni" && add_on.name != "aws-ebs-csi-driver"))
      continue;
    add_unique(role->workloads, add_on.name == "vpc-cni" ? "vpc-cni" : "ebs-csi");
    if (role->cluster.empty()) role->cluster = add_on.cluster;
  }
}

}  // namespace

void connect(Estate& estate) {
  connect_nodes(estate);
  connect_pods(estate);
  if (estate.clusters.size() == 1) estate.scope.fill_from({.cluster = estate.clusters[0].name});
  for (Role& role : estate.roles) {
    const Cluster* cluster =
        estate.cluster_named(role.cluster.empty() ? estate.scope.cluster : role.cluster);
    if (cluster == nullptr) continue;
    // The CNI's policy on a node's role is idle once the add-on has a role of its own.
    const auto has_own_role = [&](const AddOn& add_on) {
      return add_on.name == "vpc-cni" && !add_on.role.empty() &&
             estate.role_named(add_on.role) != &role;
    };
    const bool is_idle =
        contains(role.workloads, "node") && std::ranges::any_of(estate.add_ons, has_own_role);
    if (!is_idle) role.features.emplace_back(cluster->ipv6 ? "ipv6" : "ipv4");
  }
}

}  // namespace rolecall
