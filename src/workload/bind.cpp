// Collects the evidence of which workload uses each role: the user's options, node pools, access
// entries, add-ons, and the role's own policies.

#include "rolecall/workload/bind.h"

#include <ranges>
#include <unordered_map>

#include "instance.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"

namespace rolecall {
namespace {

/// The evidence of which workloads use one role.
struct Evidence {
  struct Binding {
    const Profile* profile;
    KnownFrom known_from;
  };
  std::vector<Binding> bindings;
  std::vector<std::string_view> modes;  // such as "fargate", from the pools that use the role

  void add(const Profile& profile, KnownFrom known_from) {
    const auto old = std::ranges::find(bindings, &profile, &Binding::profile);
    if (old == bindings.end()) {
      bindings.emplace_back(&profile, known_from);
    } else {
      old->known_from = std::max(old->known_from, known_from);
    }
  }
  bool runs(const Profile& profile) const {
    return std::ranges::contains(bindings, &profile, &Binding::profile);
  }
  bool is_given_to_nodes() const {
    return std::ranges::any_of(bindings, [](const Binding& each) {
      return each.profile->is_node() && each.known_from != KnownFrom::Policy;
    });
  }
};

/// Whether the role is granted a call that the workload always makes, other than a plain read.
bool is_granted_core_call(const Role& role, const Profile& profile) {
  return std::ranges::any_of(profile.calls, [&](const Call& call) {
    return call.need == Need::Always && call.known != nullptr && !call.metadata &&
           grants(role.layers.identity, *call.known);
  });
}

class Binder {
 public:
  Binder(std::span<Role> roles, const Model& model, const WorkloadOptions& options)
      : roles_(roles), model_(model), options_(options) {}

  void bind() {
    for (const Role& role : roles_) add_own_evidence(role);
    add_pools();
    for (const AccessEntry& entry : model_.entries) add_entry(entry);
    add_add_ons();
    for (const Role& role : roles_) add_recognised(role);
    for (const Profile* profile : options_.stated) add_stated(*profile);
    for (Role& role : roles_) role.workloads = instances_of(role);
  }

 private:
  void add_own_evidence(const Role& role) {
    Evidence& evidence = evidence_[&role];
    for (const Profile* profile : role.stated) evidence.add(*profile, KnownFrom::Configuration);
    if (!role.made_for.empty())
      evidence.add(ProfileRegistry::builtin(role.made_for), KnownFrom::Deployment);
    if (!role.made_for_mode.empty()) evidence.modes.push_back(role.made_for_mode);
  }

  /// Null unless the reference is to one of the roles that are being bound.
  Evidence* evidence_of(std::string_view reference) {
    const auto found = evidence_.find(model_.role_named(reference));
    return found == evidence_.end() ? nullptr : &found->second;
  }

  void add_pools() {
    for (const NodePool& pool : model_.pools) {
      Evidence* evidence = evidence_of(pool.role);
      if (evidence == nullptr) continue;
      const Profile& node = ProfileRegistry::of_nodes();
      evidence->add(node, KnownFrom::Deployment);
      add_unique(evidence->modes, node.mode_for(pool)->name);
    }
  }

  /// Whether the nodes may not be self-managed, despite the entry's type. That type is often copied
  /// from examples, so with Auto Mode on, or no trust in EC2, the role's policies decide the mode.
  bool may_be_other_kind(const AccessEntry& entry) const {
    const Cluster* cluster = model_.cluster_named(entry.cluster);
    const Policies& trust = model_.role_named(entry.principal.value)->layers.resource;
    const auto trusts_ec2 = [](const Statement& statement) {
      return std::ranges::any_of(statement.principals.items, [](const Principal& principal) {
        return principal.id.text.contains("ec2.");
      });
    };
    return (cluster != nullptr && cluster->auto_mode.is("true") == Truth::Yes) ||
           (!trust.empty() && std::ranges::none_of(trust[0]->statements, trusts_ec2));
  }

  void add_entry(const AccessEntry& entry) {
    Evidence* evidence = evidence_of(entry.principal.value);
    if (evidence == nullptr || !evidence->modes.empty()) return;
    const Profile& node = ProfileRegistry::of_nodes();
    // EKS makes the entry of a managed node group itself.
    const Mode* mode = find_first(node.modes, [&](const Mode& each) {
      return each.entry_type == entry.type.value && each.pool != NodePool::Kind::Managed;
    });
    if (mode == nullptr) return;
    evidence->add(node, KnownFrom::Deployment);
    if (mode->pool != NodePool::Kind::SelfManaged || !may_be_other_kind(entry))
      evidence->modes.push_back(mode->name);
  }

  void add_add_ons() {
    for (const AddOn& add_on : model_.add_ons) {
      if (add_on.role.empty()) continue;
      for (const Profile* profile : options_.profiles.of_add_on(add_on.name)) {
        add_unique(add_on_roles_[profile], model_.role_named(add_on.role));
        if (Evidence* evidence = evidence_of(add_on.role))
          evidence->add(*profile, KnownFrom::Deployment);
      }
    }
  }

  void add_recognised(const Role& role) {
    Evidence& evidence = evidence_[&role];
    // A bastion may have a node's policies without being a node.
    const bool is_no_node = role.on_lone_instance && !evidence.is_given_to_nodes();
    for (const Profile* profile : recognise(role.layers.identity, options_.profiles)) {
      if (!is_no_node || (profile->dedicated && !profile->on_node_role_by_default))
        evidence.add(*profile, KnownFrom::Policy);
    }
  }

  /// Binds a workload that the user named without saying which role it runs as. A sole declared
  /// role gets it. Among several, the roles that are granted one of its core calls get it, except
  /// that other workloads' roles are skipped if it already has a role of its own.
  void add_stated(const Profile& profile) {
    auto declared = roles_ | std::views::filter([](const Role& role) { return !role.grouped; });
    const bool only_forbids = profile.calls.empty() && !profile.is_recognisable();
    const bool is_alone = std::ranges::distance(declared) == 1;
    const bool has_own = std::ranges::any_of(
        declared, [&](const Role& role) { return evidence_[&role].runs(profile); });
    for (const Role& role : declared) {
      Evidence& evidence = evidence_[&role];
      const bool is_taken = has_own && !evidence.bindings.empty();
      if (is_alone || only_forbids || evidence.runs(profile) ||
          (!is_taken && is_granted_core_call(role, profile)))
        evidence.add(profile, KnownFrom::Configuration);
    }
  }

  /// The mode for the cluster's IP family, "ipv4" or "ipv6", or empty to leave the mode open. It is
  /// left open for a node role if the add-on has a role of its own: the add-on's policy on the node
  /// role is then unused, so its family does not matter.
  std::string_view ip_family(const Role& role, const Profile& profile) {
    const Cluster* cluster =
        model_.cluster_named(role.cluster.empty() ? model_.location.cluster : role.cluster);
    const auto is_other = [&](const Role* other) { return other != &role; };
    if (cluster == nullptr || role.grouped ||
        (evidence_[&role].is_given_to_nodes() &&
         std::ranges::any_of(add_on_roles_[&profile], is_other)))
      return {};
    return cluster->ipv6 ? "ipv6" : "ipv4";
  }

  std::vector<WorkloadInstance> instances_of(const Role& role) {
    const Evidence& evidence = evidence_[&role];
    std::vector<WorkloadInstance> instances;
    for (const auto& [profile, known_from] : evidence.bindings) {
      std::vector<std::string_view> modes = evidence.modes;
      modes.push_back(ip_family(role, *profile));
      instances.push_back(instance_of(*profile, role, model_, options_, modes));
      instances.back().known_from = known_from;
    }
    return instances;
  }

  std::span<Role> roles_;
  const Model& model_;
  const WorkloadOptions& options_;
  std::unordered_map<const Role*, Evidence> evidence_;
  /// The roles that each workload's add-ons name; null for one that is not declared.
  std::unordered_map<const Profile*, std::vector<const Role*>> add_on_roles_;
};

}  // namespace

void bind_workloads(std::span<Role> roles, const Model& model, const WorkloadOptions& options) {
  if (!roles.empty()) Binder(roles, model, options).bind();
}

}  // namespace rolecall
