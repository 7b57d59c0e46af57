// Checks that nodes can join their cluster: each node role needs an access entry of the right type,
// or an aws-auth mapping.

#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"
#include "rolecall/workload/registry.h"
#include "rules.h"

namespace rolecall {
namespace {

std::string_view entry_type_for(const NodePool& pool) {
  return ProfileRegistry::of_nodes().mode_for(pool)->entry_type;
}

const Simulation* node_simulation(const Role* role, const Analysis& analysis) {
  for (const Simulation* simulation :
       role == nullptr ? std::vector<const Simulation*>() : analysis.simulations_of(*role)) {
    if (simulation->profile().is_node()) return simulation;
  }
  return nullptr;
}

bool has_access_policy(const AccessEntry& entry, std::string_view name) {
  return std::ranges::any_of(entry.policies, [&](const AccessPolicy& policy) {
    return after_last(policy.arn.value, '/') == name;
  });
}

/// The access entry types that suit the node pools that use this role.
std::vector<std::string_view> types_for(std::string_view role, const Model& model) {
  std::vector<std::string_view> types;
  for (const NodePool& pool : model.pools) {
    if (pool.role.empty() || role_name_in(pool.role) != role_name_in(role)) continue;
    add_unique(types, entry_type_for(pool));
    // The files seldom say which OS an AMI has, and a Windows entry serves Linux nodes too.
    if (types[0] == "EC2_LINUX") add_unique(types, "EC2_WINDOWS");
  }
  return types;
}

void check_entry_type(const AccessEntry& entry, const Analysis& analysis, Findings& findings) {
  const std::string& type = entry.type.value;
  if (!entry.declared || has_symbol(type)) return;
  const Role* role = analysis.model.role_named(entry.principal.value);
  const Simulation* simulation = node_simulation(role, analysis);
  const bool for_auto_mode = has_access_policy(entry, "AmazonEKSAutoNodePolicy");
  std::vector<std::string_view> wanted = types_for(entry.principal.value, analysis.model);
  if (wanted.empty() && for_auto_mode) wanted = {"EC2"};
  const bool certain = !wanted.empty();
  // If no node group is known to use the role, its own access policies or Kubernetes groups suggest
  // that it is a bastion's. Only a bare STANDARD entry is suspect.
  const bool is_bare = type == "STANDARD" && entry.policies.empty() && !entry.groups.given;
  if (wanted.empty() && simulation != nullptr && (is_bare || type == "EC2_LINUX"))
    wanted = {simulation->workload.mode->entry_type};

  if (!wanted.empty() && !contains(wanted, type)) {
    Finding& finding = findings.add(
        "wrong-entry-type", entry.type.span,
        format_text("the access entry of the node role {} has the {} {}{}, where {} nodes need {}",
                    role_name_in(entry.principal.value), entry.type.name, type,
                    entry.type.given ? "" : " by default", wanted[0] == "EC2" ? "Auto Mode" : "its",
                    wanted[0]));
    finding.at(certain ? Severity::Error : Severity::Warning)
        .also(role == nullptr ? Span() : role->span, "the role")
        .advise(format_text(
            "set {} to {}{}", entry.type.name, wanted[0],
            wanted[0] == "EC2" ? ", with AmazonEKSAutoNodePolicy for the whole cluster" : ""));
    finding.effects.emplace_back("instances start, but never join the cluster");
  } else if (type == "EC2" && !for_auto_mode && !entry.more_policies &&
             !findings.leave_undecided(analysis.model.gaps.hiding(Hidden::Resources))) {
    findings
        .add("node-not-admitted", entry.principal.span,
             format_text(
                 "the entry of the Auto Mode node role {} lacks AmazonEKSAutoNodePolicy, so no "
                 "node joins",
                 role_name_in(entry.principal.value)))
        .at(Severity::Warning)
        .advise("associate that policy, for the whole cluster");
  }
}

void check_mapping(const AuthMapping& mapping, const Analysis& analysis, Findings& findings) {
  const std::string_view name = after(mapping.arn, ":role/");
  if (name.contains('/')) {
    findings
        .add("aws-auth-path", mapping.span,
             format_text(
                 "aws-auth maps {}, but the authenticator sees a role without its path, so this "
                 "never matches",
                 mapping.arn))
        .advise(format_text("write {}:role/{}, or use an access entry, which keeps the path",
                            before(mapping.arn, ":role/"), after_last(name, '/')));
  }
  const Model& model = analysis.model;
  const auto admits = [&](const AuthMapping& other) {
    return other.arn == mapping.arn &&
           (other.has_group("system:nodes") | other.grants_admin()) != Truth::No;
  };
  const auto has_entry = [&](const AccessEntry& entry) {
    return role_name_in(entry.principal.value) == role_name_in(mapping.arn);
  };
  if (types_for(mapping.arn, model).empty() || std::ranges::any_of(model.mappings, admits) ||
      std::ranges::any_of(model.entries, has_entry))
    return;
  findings
      .add("node-not-admitted", mapping.span,
           format_text(
               "aws-auth maps the node role {} without the group system:nodes, so no node joins",
               role_name_in(mapping.arn)))
      .advise("give it the groups system:bootstrappers and system:nodes");
}

bool may_be(std::string_view reference, std::string_view role) {
  // A wholly unknown ARN may be any role's. An ARN in which only the name is unknown, as when AWS
  // generates the name, matches only that same name.
  return reference.empty() || role_name_in(reference) == role_name_in(role) ||
         (!reference.contains(":role/") && has_symbol(reference)) ||
         (!role.contains(":role/") && has_symbol(role));
}

/// Reports a node role that has no access to its cluster. `pool.role` need not be declared. `seen`
/// is false if no node pool is known to use the role, and `pool` was made up for it.
void check_admitted(const NodePool& pool, bool seen, const Model& model, Findings& findings) {
  const Cluster* cluster =
      model.cluster_named(pool.cluster.empty() ? model.location.cluster : pool.cluster);
  if (cluster == nullptr || pool.admitted || pool.role.empty() ||
      has_symbol(cluster->authentication_mode.value))
    return;
  const auto is_it = [&](std::string_view reference) {
    const bool both_declared =
        model.role_named(reference) != nullptr && model.role_named(pool.role) != nullptr;
    return both_declared
               ? model.role_named(reference) == model.role_named(pool.role)
               : may_be(reference, pool.role) ||
                     match(escaped(role_name_in(reference)), role_name_in(pool.role)) != Truth::No;
  };
  const bool only_entries =
      cluster->authentication_mode.value == "API" || pool.kind == NodePool::Kind::AutoMode;
  const AuthMapping* mapping =
      find_first(model.mappings, [&](const AuthMapping& each) { return is_it(each.arn); });
  if (std::ranges::any_of(model.entries,
                          [&](const AccessEntry& entry) {
                            return entry.declared && is_it(entry.principal.value);
                          }) ||
      std::ranges::any_of(
          model.pools,
          [&](const NodePool& other) { return other.admitted && is_it(other.role); }) ||
      (!only_entries && mapping != nullptr) ||
      findings.leave_undecided(model.gaps.hiding(Hidden::Resources)) ||
      (!only_entries && findings.leave_undecided(model.gaps.hiding(Hidden::Manifests)))) {
    return;
  }
  // aws-auth is often applied by hand, and a managed group elsewhere would bring its own entry.
  Severity severity = model.has_auth_map ? Severity::Warning : Severity::Note;
  if (only_entries) severity = Severity::Error;
  // If another Auto Mode role has an entry, this one may be an unused role that a module created.
  const auto is_for_auto_mode = [](const AccessEntry& entry) { return entry.type.value == "EC2"; };
  const bool likely_used = pool.kind == NodePool::Kind::AutoMode &&
                           std::ranges::none_of(model.entries, is_for_auto_mode);
  if (!seen) severity = likely_used ? Severity::Warning : Severity::Note;
  Finding& finding = findings.add(
      "node-not-admitted", pool.span,
      format_text(
          "the node role {} has no access entry{} in these files, so its nodes cannot join {}",
          role_name_in(pool.role), only_entries ? "" : " or aws-auth mapping", cluster->name));
  finding.at(severity).advise(
      format_text("give it an access entry of type {}", entry_type_for(pool)));
  if (mapping != nullptr)
    finding.also(mapping->span, format_text("aws-auth is ignored when {} is API",
                                            cluster->authentication_mode.name));
}

}  // namespace

void check_admission(const Analysis& analysis, Findings& findings) {
  const Model& model = analysis.model;
  for (const AccessEntry& entry : model.entries) check_entry_type(entry, analysis, findings);
  for (const AuthMapping& mapping : model.mappings) check_mapping(mapping, analysis, findings);

  for (const NodePool& pool : model.pools) check_admitted(pool, true, model, findings);
  for (const Role& role : model.clusters.empty() ? std::span<const Role>() : model.roles) {
    const Simulation* simulation = node_simulation(&role, analysis);
    if (simulation == nullptr || role.arn.empty() || !types_for(role.name, model).empty()) continue;
    const bool automatic = simulation->workload.mode->pool == NodePool::Kind::AutoMode &&
                           model.clusters[0].auto_mode.is("true") == Truth::Yes;
    check_admitted({automatic ? NodePool::Kind::AutoMode : NodePool::Kind::SelfManaged,
                    {},
                    {},
                    role.arn,
                    role.span},
                   false, model, findings);
  }
}

}  // namespace rolecall
