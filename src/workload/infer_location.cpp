// Reads cluster names, regions, accounts and partitions out of ARNs, tags and conditions.

#include "infer_location.h"

#include "rolecall/text/arn.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/registry.h"
#include "rolecall/workload/template_variables.h"

namespace rolecall {
namespace {

void add_cluster(std::vector<std::string>& names, std::optional<std::string_view> name) {
  if (name && !name->empty() && !has_wildcard(*name)) add_unique(names, *name);
}

void add_from_tag(std::vector<std::string>& names, std::string_view key, std::string_view value,
                  const Profile& profile) {
  // A known key that only looks like a cluster's tag, such as k8s.io/cluster-autoscaler/enabled.
  bool fixed_key = false;
  std::vector<std::string> found;
  for_each_known_tag(profile, [&](const TagTemplate& tag) {
    if (iequals(tag.key, key)) {
      fixed_key = true;
      add_cluster(names, cluster_in(tag.value, value));
    }
    add_cluster(found, cluster_in(tag.key, key));
  });
  if (!fixed_key && !found.empty()) add_unique(names, found[0]);
}

void add_from_arn(std::vector<std::string>& names, std::string_view text) {
  const auto arn = split_arn(text);
  if (arn && arn->service == "eks") add_cluster(names, before(after(arn->resource, "/"), "/"));
}

void add_from_statement(std::vector<std::string>& names, const Statement& statement,
                        const Profile& profile) {
  for (const Condition& condition : statement.conditions) {
    const auto tag = as_tag_key(condition.key);
    if (!tag || (!demands(statement, condition) && condition.op.family != Operator::Family::Null))
      continue;
    for (const Operand& value : condition.values) {
      // A pattern such as prod-* gives a stand-in name that matches it: prod-<cluster>.
      const bool loose = condition.op.test == Operator::Test::Like && value.text != "*";
      const std::string text =
          loose ? instance_of(value.text, "<cluster>") : std::string(value.text);
      add_from_tag(names, tag->key, value.variables.empty() ? text : "", profile);
    }
  }
}

AwsLocation place_demanded(const Statement& statement) {
  AwsLocation found;
  for (const Condition& condition : statement.conditions) {
    const bool textual = condition.op.family == Operator::Family::String;
    if (!textual || !demands(statement, condition) || condition.values.empty() ||
        !condition.values[0].variables.empty())
      continue;
    const std::string_view value = condition.values[0].text;
    if (iequals(condition.key, "aws:RequestedRegion") || iequals(condition.key, "ec2:Region")) {
      found.fill_from({.region = instance_of(value, "<region>")});
    } else if (iequals(condition.key, "aws:PrincipalAccount") ||
               iequals(condition.key, "aws:ResourceAccount")) {
      found.fill_from({.account = std::string(value)});
    }
  }
  return found;
}

}  // namespace

void for_each_known_tag(const Profile& profile,
                        const std::function<void(const TagTemplate&)>& visit) {
  const auto visit_all = [&](const std::vector<ResourceTemplate>& resources) {
    for (const ResourceTemplate& resource : resources)
      std::ranges::for_each(resource.tags, std::cref(visit));
  };
  visit_all(profile.resources);
  for (const Provisioner& provisioner : provisioners()) visit_all(provisioner.resources);
}

std::vector<std::string> clusters_named(const Policies& policies, const Profile& profile) {
  std::vector<std::string> names;
  std::vector<std::string> in_arns;
  for (const Policy* policy : policies) {
    for (const Statement& statement : policy->statements) {
      add_from_statement(names, statement, profile);
      if (statement.allows == statement.resources.negated) continue;
      for (const Operand& resource : statement.resources.items) {
        if (resource.variables.empty()) add_from_arn(in_arns, resource.text);
      }
    }
  }
  for (const std::string& name : in_arns) add_unique(names, name);
  return names;
}

std::vector<std::string> clusters_of(const Resource& resource, const Profile& profile) {
  std::vector<std::string> names;
  add_cluster(names, resource.cluster);
  add_from_arn(names, resource.arn);
  for (const Tag& tag : resource.tags) add_from_tag(names, tag.key, tag.value, profile);
  return names;
}

AwsLocation infer_location(std::string_view arn) {
  const auto fields = split_arn(arn);
  if (!fields || fields->scheme != "arn") return {};
  const auto exact = [](std::string_view field) {
    return std::string(has_wildcard(field) ? "" : field);
  };
  // An ECR repository or an AWS-owned resource says nothing about the workload's account.
  const bool own_account = fields->service != "ecr" && fields->account != "aws";
  return {exact(fields->partition), exact(fields->region),
          own_account ? exact(fields->account) : ""};
}

AwsLocation infer_location(const Layers& layers) {
  AwsLocation from_arns;
  AwsLocation from_conditions;
  AwsLocation from_limits;  // used last: a boundary or an SCP says only where a role may run
  for_each_policy(layers, [&](Layer layer, const Policy& policy) {
    for (const Statement& statement : policy.statements) {
      for (const Operand& resource : statement.resources.items) {
        if (layer == Layer::Identity && statement.allows && resource.variables.empty()) {
          from_arns.fill_from(infer_location(resource.text));
        }
      }
      (layer == Layer::Identity ? from_conditions : from_limits)
          .fill_from(place_demanded(statement));
    }
  });
  from_arns.fill_from(from_conditions);
  from_arns.fill_from(from_limits);
  return from_arns;
}

}  // namespace rolecall
