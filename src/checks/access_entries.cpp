// Reports access entries and access policy associations that the EKS API would reject, including
// duplicate entries.

#include <map>

#include "rolecall/text/arn.h"
#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

constexpr auto kEntryTypes =
    std::to_array<std::string_view>({"STANDARD", "EC2", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX",
                                     "HYBRID_LINUX", "HYPERPOD_LINUX"});

Finding& refuse(Findings& findings, const Attribute& attribute, std::string message,
                std::string help) {
  return findings.add("invalid-access-entry", attribute.span, std::move(message))
      .advise(std::move(help));
}

void check_principal_of(const AccessEntry& entry, Findings& findings) {
  const std::string& text = entry.principal.value;
  const auto arn = split_arn(text);
  if (text.empty() || (!arn && has_symbol(text))) return;
  std::string_view fault;
  if (!arn || (arn->service != "iam" && arn->service != "sts") ||
      (!has_symbol(before(arn->resource, "/")) &&
       !contains(std::array<std::string_view, 4>{"role", "user", "root", "assumed-role"},
                 before(arn->resource, "/")))) {
    fault = "is not the ARN of a role or a user";
  } else if (arn->resource.starts_with("assumed-role/")) {
    fault = "is a session's ARN, not its role's";
  } else if (arn->resource.starts_with("role/aws-service-role/")) {
    fault = "is a service-linked role, which cannot have an entry";
  } else if (entry.type.value != "STANDARD" && contains(kEntryTypes, entry.type.value) &&
             !has_symbol(arn->resource) && !arn->resource.starts_with("role/")) {
    fault = "is not a role, as a node's entry needs";
  }
  if (!fault.empty())
    refuse(findings, entry.principal, format_text("{} {} {}", entry.principal.name, text, fault),
           "give the ARN of the IAM role");
}

void check_identity_of(const AccessEntry& entry, Findings& findings) {
  const std::string& type = entry.type.value;
  if (!has_symbol(type) && !contains(kEntryTypes, type))
    refuse(
        findings, entry.type,
        format_text("\"{}\" is not a type of access entry{}", type, suggestion(type, kEntryTypes)),
        "correct the type");
  const bool of_nodes =
      contains(kEntryTypes, type) && type.ends_with("_LINUX") ? true : type == "EC2_WINDOWS";
  for (const Attribute* attribute : {&entry.groups, &entry.username}) {
    if (of_nodes && type != "HYPERPOD_LINUX" && attribute->given && !attribute->value.empty() &&
        !has_symbol(attribute->value)) {
      refuse(findings, *attribute,
             format_text("an entry of type {} cannot have {}", type, attribute->name),
             "remove it; EKS sets a node's name and groups itself");
      return;
    }
  }
  if (of_nodes && !entry.policies.empty() && !entry.more_policies) {
    refuse(findings, entry.policies[0].arn,
           format_text("an entry of type {} cannot have an access policy, such as {}", type,
                       entry.policies[0].arn.value),
           "remove it; only STANDARD and EC2 entries take policies");
  }
  const std::string& user = entry.username.value;
  if (entry.username.given && user.contains(':') &&
      contains(std::array<std::string_view, 5>{"system", "eks", "aws", "amazon", "iam"},
               before(user, ":"))) {
    refuse(findings, entry.username,
           format_text("the {} {} starts with a reserved prefix", entry.username.name, user),
           "choose another name");
  } else if (entry.username.given && display(user).contains("{{SessionName") &&
             !before(display(user), "{{SessionName").contains(':')) {
    refuse(
        findings, entry.username,
        format_text("the {} {} needs a colon before the session's name", entry.username.name, user),
        "put a prefix and a colon before it");
  }
  for (const std::string_view group : split(entry.groups.value, ',')) {
    if (entry.groups.given && trim(group).starts_with("system:")) {
      refuse(findings, entry.groups, format_text("an entry cannot join the group {}", trim(group)),
             "associate an access policy, such as AmazonEKSClusterAdminPolicy; for a node role, "
             "set the entry's type instead");
    }
  }
}

void check_access_policy(const AccessPolicy& policy, Findings& findings) {
  const std::string& text = policy.arn.value;
  const auto arn = split_arn(text);
  const bool well_formed = arn && arn->service == "eks" && arn->region.empty() &&
                           arn->account == "aws" &&
                           arn->resource.starts_with("cluster-access-policy/");
  if (!well_formed && !text.empty() && !text.starts_with(kSymbolLead) &&
      (arn ? !has_symbol(before(arn->resource, "/")) : !has_symbol(text))) {
    refuse(findings, policy.arn,
           format_text("{} is not an access policy's ARN{}", text,
                       arn && arn->service == "iam" ? "; an IAM policy cannot be used here" : ""),
           format_text("write arn:PARTITION:eks::aws:cluster-access-policy/{}",
                       after_last(text, '/')));
  }
  // AWS keeps adding access policies, so report only a name that is nearly a known one.
  for (const std::string_view kind :
       {"ClusterAdmin", "Admin", "AdminView", "Edit", "View", "AutoNode"}) {
    const std::string known = format_text("AmazonEKS{}Policy", kind);
    const std::string_view name = after_last(text, '/');
    if (well_formed && name != known &&
        (edit_distance(name, known, 1) <= 1 || known == std::string(name) + "Policy"))
      refuse(findings, policy.arn, format_text("there is no access policy {}", name),
             format_text("did you mean {}?", known));
  }
  const std::string& scope = policy.scope.value;
  if (scope == "namespace" && policy.has_namespaces == Truth::No)
    refuse(findings, policy.scope, "a scope of type namespace needs namespaces", "list them");
  if (scope == "cluster" && policy.has_namespaces == Truth::Yes)
    refuse(findings, policy.scope, "a scope of type cluster cannot have namespaces",
           "use the type namespace, or remove them");
  if (!scope.empty() && scope != "cluster" && scope != "namespace" && !has_symbol(scope))
    refuse(findings, policy.scope, format_text("\"{}\" is not a type of scope", scope),
           "use cluster or namespace");
}

/// Reports an entry that collides with one that EKS creates itself, as it does for the role of a
/// managed node group, a Fargate profile or a built-in Auto Mode pool.
void check_collision(const AccessEntry& entry, const Model& model, Findings& findings) {
  const NodePool* pool = find_first(model.pools, [&](const NodePool& each) {
    return each.admitted && each.kind != NodePool::Kind::SelfManaged &&
           each.cluster == entry.cluster &&
           role_name_in(each.role) == role_name_in(entry.principal.value);
  });
  if (pool == nullptr || entry.principal.value.empty()) return;
  const bool built_in = pool->kind == NodePool::Kind::AutoMode;
  findings
      .add("duplicate-access-entry", entry.principal.span,
           format_text(
               "EKS itself makes an entry for {}, so this one fails{} (409 ResourceInUseException)",
               entry.principal.value, built_in ? "" : " unless it is made first"))
      .at(built_in ? Severity::Warning : Severity::Note)
      .also(pool->span, "because of this")
      .advise(entry.made_by.empty() ? "remove the entry" : entry.made_by);
}

}  // namespace

void check_access_entries(const Analysis& analysis, Findings& findings) {
  const Model& model = analysis.model;
  std::map<std::pair<std::string_view, std::string_view>, const AccessEntry*> seen;
  for (const AccessEntry& entry : model.entries) {
    check_principal_of(entry, findings);
    check_identity_of(entry, findings);
    for (const AccessPolicy& policy : entry.policies) check_access_policy(policy, findings);
    const Cluster* cluster = model.cluster_named(entry.cluster);
    if (cluster != nullptr && cluster->authentication_mode.value == "CONFIG_MAP" &&
        entry.exists == Truth::Yes) {
      const Attribute& mode = cluster->authentication_mode;
      refuse(findings, entry.principal,
             format_text("the cluster takes no access entry, as its {} is CONFIG_MAP{}", mode.name,
                         mode.given ? "" : " by default"),
             format_text("set {} to API_AND_CONFIG_MAP", mode.name))
          .also(mode.span, mode.given ? "set here" : "not set here");
    }
    if (!entry.declared || entry.exists != Truth::Yes || entry.principal.value.empty()) continue;
    check_collision(entry, model, findings);
    const auto [first, is_new] = seen.try_emplace({entry.cluster, entry.principal.value}, &entry);
    if (is_new) continue;
    findings
        .add(
            "duplicate-access-entry", entry.principal.span,
            format_text(
                "{} gets a second access entry, which EKS refuses (409 ResourceInUseException){}{}",
                entry.principal.value, entry.made_by.empty() ? "" : ": ", entry.made_by))
        .also(first->second->principal.span, "the first")
        .advise("make one entry for the principal, and associate each policy with it");
  }
}

}  // namespace rolecall
