// Checks each cluster: who can reach its API endpoint, whether anyone can administer it, and
// whether a plan replaces it. Also checks the audiences of OIDC providers.

#include <functional>

#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

void check_endpoint(const Cluster& cluster, Findings& findings) {
  const Attribute& open = cluster.public_access;
  const Attribute& inside = cluster.private_access;
  const Attribute& cidrs = cluster.public_cidrs;
  const bool to_all = std::ranges::any_of(
      split(cidrs.value, ','), [](std::string_view cidr) { return trim(cidr) == "0.0.0.0/0"; });
  if (open.is("true") == Truth::Yes && to_all) {
    const bool asked = open.given || cidrs.given;
    findings
        .add("endpoint-open", cidrs.given ? cidrs.span : open.span,
             format_text("the Kubernetes API of {} is open to 0.0.0.0/0{}", cluster.name,
                         asked ? ""
                               : format_text(", as {} and {} are left at their defaults", open.name,
                                             cidrs.name)))
        .at(asked ? Severity::Note : Severity::Warning)
        .advise(format_text("set {} to true, and then {} to false or {} to your own ranges",
                            inside.name, open.name, cidrs.name));
  }
  if (inside.is("false") != Truth::Yes) return;
  if (open.is("false") == Truth::Yes) {
    findings
        .add("endpoint-shuts-out-nodes", open.span,
             format_text("both {} and {} are false, so nothing can reach the API of {}", open.name,
                         inside.name, cluster.name))
        .at(Severity::Error)
        .advise(format_text("set {} to true", inside.name));
  } else if (open.is("true") == Truth::Yes && !to_all && !has_symbol(cidrs.value)) {
    findings
        .add(
            "endpoint-shuts-out-nodes", cidrs.span,
            format_text("{} admits only {}, and {} is false{}, so nodes cannot join {}", cidrs.name,
                        cidrs.value, inside.name, inside.given ? "" : " by default", cluster.name))
        .assume("the address that nodes leave the VPC from is not among those")
        .advise(format_text("set {} to true", inside.name));
  }
}

bool may_have_admin(const Cluster& cluster, const Model& model) {
  const auto may_be_admin = [&](const AccessEntry& entry) {
    const bool elsewhere =
        entry.cluster != cluster.name && model.cluster_named(entry.cluster) != nullptr;
    return !elsewhere &&
           (has_symbol(entry.groups.value) ||
            any(entry.policies, std::mem_fn(&AccessPolicy::grants_admin)) != Truth::No);
  };
  const bool reads_map = cluster.authentication_mode.value != "API";
  // A policy cannot be associated with a principal that has no entry.
  return (std::ranges::any_of(model.entries, &AccessEntry::declared) &&
          std::ranges::any_of(model.entries, may_be_admin)) ||
         (reads_map && any(model.mappings, std::mem_fn(&AuthMapping::grants_admin)) != Truth::No);
}

void check_administration(const Cluster& cluster, const Model& model, Findings& findings) {
  const Attribute& flag = cluster.creator_admin;
  const Attribute& mode = cluster.authentication_mode;
  if (mode.value == "CONFIG_MAP" && cluster.auto_mode.is("true") == Truth::Yes) {
    findings
        .add("invalid-template", mode.span,
             format_text("Auto Mode needs access entries, but {} is CONFIG_MAP", mode.name))
        .advise("set it to API or API_AND_CONFIG_MAP");
  }
  if (flag.is("false") != Truth::Yes) return;
  const std::string state =
      format_text("{} is false{}", flag.name, flag.given ? "" : " when it is left out here");
  if (mode.value == "CONFIG_MAP") {
    findings
        .add("no-cluster-admin", flag.span,
             format_text("EKS refuses the cluster {}: {}, and {} is CONFIG_MAP", cluster.name,
                         state, mode.name))
        .advise(format_text("set {} to true, or {} to API_AND_CONFIG_MAP", flag.name, mode.name));
  } else if (!may_have_admin(cluster, model) &&
             !findings.leave_undecided(model.gaps.hiding(Hidden::Resources))) {
    findings
        .add(
            "no-cluster-admin", flag.span,
            format_text(
                "nobody can administer {}: {}, and no access entry has AmazonEKSClusterAdminPolicy",
                cluster.name, state))
        .at(flag.given || cluster.creator_gets_entry ? Severity::Warning : Severity::Error)
        .advise(cluster.creator_gets_entry
                    ? format_text("add an administrator to access_entries, or set {} to true",
                                  flag.name)
                    : "add an administrator's access entry; changing the flag on a running cluster "
                      "replaces the cluster");
  }
}

void check_replacement(const Cluster& cluster, Findings& findings) {
  if (!cluster.replaced_for) return;
  const std::vector<std::string>& causes = *cluster.replaced_for;
  const Attribute& flag = cluster.creator_admin;
  const bool by_flag = cluster.replaced_for_creator_admin;
  Finding& finding = findings.add(
      "cluster-replaced", by_flag ? flag.span : cluster.span,
      format_text("this replaces the cluster {}{}", cluster.name,
                  causes.empty() ? "" : format_text(", as {} changes", join_words(causes))));
  finding.effects.emplace_back("everything that runs in it is lost");
  finding.advise(
      by_flag ? format_text("keep {} at its old value; it is true without an access block, and "
                            "false if a block leaves it out",
                            flag.name)
              : "keep the old value, or make the new cluster beside the old");
}

}  // namespace

void check_clusters(const Analysis& analysis, Findings& findings) {
  const Model& model = analysis.model;
  for (const Cluster& cluster : model.clusters) {
    check_endpoint(cluster, findings);
    check_administration(cluster, model, findings);
    check_replacement(cluster, findings);
  }
  for (const IdentityProvider& provider : model.providers) {
    const Attribute& audiences = provider.audiences;
    const auto is_sts = [](std::string_view audience) {
      return trim(audience) == "sts.amazonaws.com";
    };
    if (!provider.url.contains("oidc.eks.") || has_symbol(audiences.value) ||
        std::ranges::any_of(split(audiences.value, ','), is_sts))
      continue;
    findings
        .add("wrong-audience", audiences.span,
             format_text(
                 "{} lacks sts.amazonaws.com, the audience of pods' tokens in every partition",
                 audiences.name))
        .advise("add sts.amazonaws.com")
        .effects.emplace_back("no pod can assume a role through IRSA (Incorrect token audience)");
  }
}

}  // namespace rolecall
