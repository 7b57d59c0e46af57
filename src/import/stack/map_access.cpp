// Maps clusters, access entries, OIDC providers, add-ons and Pod Identity associations from a stack
// into the model, filling in the defaults of properties that are not set.

#include "mapper.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {

void Mapper::add_cluster(const Declaration& declaration) {
  const Value& settings = declaration.properties;
  const Value& network = property(settings, "vpc_config", "ResourcesVpcConfig");
  const Value& access = property(settings, "access_config");
  const Value& compute = property(settings, "compute_config");
  const auto head_of = [](const Value& block) {
    return block.key_end == 0 ? Span() : block.key_span();
  };
  const auto setting = [&](const Value& block, std::string_view name, std::string_view otherwise) {
    return attribute(declaration, property(block, name), name, otherwise, head_of(block));
  };

  // If access_config is present but omits the creator-admin flag, Terraform's provider (and so
  // Pulumi's) sends false, although the API's default is true.
  const bool by_provider =
      declaration.dialect == Dialect::Terraform || declaration.dialect == Dialect::Pulumi;
  const bool has_block = !access.as_list().empty();
  Cluster cluster{
      .name = derived(declaration, "name"),
      .span = declaration.span,
      .public_access = setting(network, "endpoint_public_access", "true"),
      .private_access = setting(network, "endpoint_private_access", "false"),
      .public_cidrs = setting(network, "public_access_cidrs", "0.0.0.0/0"),
      .authentication_mode = setting(access, "authentication_mode", "CONFIG_MAP"),
      .creator_admin = setting(access, "bootstrap_cluster_creator_admin_permissions",
                               by_provider && has_block ? "false" : "true"),
      .auto_mode = setting(compute, "enabled", "false"),
      .ipv6 = iequals(property(property(settings, "kubernetes_network_config"), "ip_family").text,
                      "ipv6"),
      .creator_gets_entry = declaration.annotations.creator_gets_entry,
      .replaced_for = declaration.replaced_for};
  // Pulumi gives the whole accessConfig block as the reason for a replacement, not the flag in it.
  cluster.replaced_for_creator_admin =
      cluster.replaced_for && (contains(*cluster.replaced_for, cluster.creator_admin.name) ||
                               contains(*cluster.replaced_for, "accessConfig"));
  if (const Value& role = property(compute, "node_role_arn");
      role && !role.text.empty() && cluster.auto_mode.is("true") == Truth::Yes) {
    const bool built_in_pools = !property(compute, "node_pools").as_list().empty();
    model_.pools.push_back({NodePool::Kind::AutoMode, "Auto Mode", cluster.name,
                            std::string(role.text), role.span, Truth::No, built_in_pools});
  }
  model_.clusters.push_back(std::move(cluster));
}

void Mapper::add_entry(const Declaration& declaration) {
  const Value& settings = declaration.properties;
  const auto setting = [&](std::string_view name, std::string_view otherwise = {}) {
    return attribute(declaration, property(settings, name), name, otherwise);
  };
  AccessEntry entry{.cluster = std::string(property(settings, "cluster_name").text),
                    .principal = setting("principal_arn"),
                    .type = setting("type", "STANDARD"),
                    .username = setting(
                        declaration.dialect == Dialect::CloudFormation ? "username" : "user_name"),
                    .groups = setting("kubernetes_groups"),
                    .exists = declaration.exists,
                    .made_by = std::string(declaration.annotations.made_by)};
  // In deployed values, the username and groups may be ones that EKS filled in, not the user.
  if (declaration.annotations.deployed) entry.username.given = entry.groups.given = false;
  model_.entries.push_back(std::move(entry));
  for (const Value& policy : property(settings, "access_policies").as_list()) {
    Declaration association = declaration;
    association.properties = policy;
    add_association(association);
  }
}

/// Adds an access policy to its access entry. A policy that is nested in an entry, as in
/// CloudFormation's AccessPolicies, belongs to the entry that was added last.
void Mapper::add_association(const Declaration& declaration) {
  const Value& settings = declaration.properties;
  const Value& principal = property(settings, "principal_arn");
  const std::string_view cluster = property(settings, "cluster_name").text;
  const auto is_it = [&](const AccessEntry& each) {
    return each.cluster == cluster && each.principal.value == principal.text;
  };
  AccessEntry* entry = declaration.type == "aws_eks_access_entry"
                           ? &model_.entries.back()
                           : find_first(model_.entries, is_it);
  if (entry == nullptr) {
    entry = &model_.entries.emplace_back(
        AccessEntry{.cluster = std::string(cluster),
                    .principal = attribute(declaration, principal, "principal_arn"),
                    .type = {.value = "STANDARD"},
                    .declared = false,
                    .exists = declaration.exists});
  }
  const Value& scope = property(settings, "access_scope");
  const Value& namespaces = property(scope, "namespaces");
  entry->more_policies =
      entry->more_policies || has_symbol(after_last(property(settings, "policy_arn").text, '/'));
  entry->policies.push_back(
      {attribute(declaration, property(settings, "policy_arn"), "policy_arn"),
       attribute(declaration, property(scope, "type"), "type"),
       is_open(namespaces) ? Truth::Maybe : truth(!namespaces.as_list().empty())});
}

void Mapper::map_access() {
  for (const Declaration* cluster : all("aws_eks_cluster")) add_cluster(*cluster);
  for (const Declaration* entry : all("aws_eks_access_entry")) add_entry(*entry);
  for (const Declaration* association : all("aws_eks_access_policy_association"))
    add_association(*association);
  for (const Declaration* provider : all("aws_iam_openid_connect_provider")) {
    model_.providers.push_back(
        {std::string(property(provider->properties, "url").text),
         attribute(*provider, property(provider->properties, "client_id_list", "clientIdLists"),
                   "client_id_list")});
  }
  for (const Declaration* link : all("aws_eks_pod_identity_association")) {
    const auto text = [&](std::string_view name) {
      return std::string(property(link->properties, name).text);
    };
    model_.service_accounts.push_back({text("namespace"), text("service_account"), text("role_arn"),
                                       link->span, true, text("cluster_name")});
  }
  for (const Declaration* add_on : all("aws_eks_addon")) {
    const Value& settings = add_on->properties;
    const Value& own = property(settings, "service_account_role_arn");
    const Value& role =
        own.text.empty()
            ? property(property(settings, "pod_identity_association", "pod_identity_associations"),
                       "role_arn")
            : own;
    model_.add_ons.push_back({std::string(property(settings, "addon_name").text),
                              std::string(property(settings, "cluster_name").text),
                              std::string(role.text), add_on->span});
  }
}

}  // namespace rolecall
