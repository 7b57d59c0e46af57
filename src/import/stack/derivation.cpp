// Predicts the names, ARNs and OIDC issuer URLs that resources get once they are deployed, so that
// references between resources can be followed. Parts that only AWS knows become symbols.

#include <array>
#include <ranges>

#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "stack.h"

namespace rolecall {
namespace {

/// How the name and ARN of one resource type are formed.
struct Naming {
  std::string_view type;
  std::string_view setting;  // the property that holds the name
  std::string_view alias;    // that property in CloudFormation
  std::string_view service;
  std::string_view resource;  // the ARN's resource part, up to the name
  bool id_is_arn = false;
};

constexpr auto kNamings = std::to_array<Naming>({
    {"aws_iam_role", "name", "RoleName", "iam", "role"},
    {"aws_iam_user", "name", "UserName", "iam", "user"},
    {"aws_iam_group", "name", "GroupName", "iam", "group"},
    {"aws_iam_policy", "name", "ManagedPolicyName", "iam", "policy", true},
    {"aws_iam_instance_profile", "name", "InstanceProfileName", "iam", "instance-profile"},
    {"aws_eks_cluster", "name", "Name", "eks", "cluster/"},
    {"aws_eks_node_group", "node_group_name", "NodegroupName"},
    {"aws_sqs_queue", "name", "QueueName", "sqs", ""},
    {"aws_launch_template", "name", "LaunchTemplateName"},
    {"aws_launch_configuration", "name", "LaunchConfigurationName"},
    {"aws_autoscaling_group", "name", "AutoScalingGroupName"},
    {"aws_s3_bucket", "bucket", "BucketName", "s3", ""},
});

bool is_set(const Value& value) {
  return value && value.kind != Value::Kind::Null && !value.text.empty();
}

std::string stand_in(const Derivation& of, std::string_view what) {
  return symbol(format_text("${{{}.{}}}", of.address, what));
}

std::string name_of(const Derivation& of, const Naming& naming) {
  for (const std::string_view setting : {naming.setting, naming.alias}) {
    if (const Value name = of.setting(setting); is_set(name)) return std::string(name.text);
  }
  const Value prefix = of.setting(std::string(naming.setting) + "_prefix");
  return std::string(is_set(prefix) ? prefix.text : "") + stand_in(of, "name");
}

std::string arn_of(const Derivation& of, const Naming& naming) {
  const bool global = naming.service == "iam" || naming.service == "s3";
  const Value path = of.setting("path");
  const std::string_view folder = is_set(path) ? path.text : "/";
  return "arn:" + of.location.partition + ":" + std::string(naming.service) + ":" +
         (global ? "" : of.location.region) + ":" +
         (naming.service == "s3" ? "" : of.location.account) + ":" + std::string(naming.resource) +
         std::string(naming.service == "iam" ? folder : "") + name_of(of, naming);
}

/// Wraps `value` in Terraform-style nested blocks: the path {a, b} gives `[{a: [{b: value}]}]`.
Value nested(const Derivation& of, std::initializer_list<std::string_view> path, Value value) {
  for (const std::string_view key : std::views::reverse(path)) {
    const Value object = of.arena.object(std::array{keyed(key, value)}, of.span);
    value = of.arena.list(std::array{object}, of.span);
  }
  return value;
}

Value special_attribute(const Derivation& of, std::string_view name) {
  const auto is = [&](std::string_view other) { return same_name(name, other); };
  if (of.type == "aws_eks_cluster" && (is("identity") || is("identities") ||
                                       is("OpenIdConnectIssuerUrl") || is("OpenIdConnectIssuer"))) {
    const std::string issuer =
        "oidc.eks." + of.location.region +
        (of.location.partition == "aws-cn" ? ".amazonaws.com.cn/id/" : ".amazonaws.com/id/") +
        stand_in(of, "issuer_id");
    const Value url =
        of.arena.string((is("OpenIdConnectIssuer") ? "" : "https://") + issuer, of.span);
    if (is("identities")) return nested(of, {"oidcs", "issuer"}, url);
    return is("identity") ? nested(of, {"oidc", "issuer"}, url) : url;
  }
  if (of.type == "aws_iam_openid_connect_provider" && (is("arn") || is("id") || is("url"))) {
    const Value url = of.setting("url");
    const std::string issuer =
        is_set(url) ? replace_all(url.text, "https://", "") : stand_in(of, "url");
    if (const Value given = of.setting("arn"); !is("url") && is_set(given)) return given;
    return of.arena.string(is("url") ? issuer
                                     : "arn:" + of.location.partition + ":iam::" +
                                           of.location.account + ":oidc-provider/" + issuer,
                           of.span);
  }
  if (of.type == "aws_eks_node_group" && is("resources")) {
    return nested(
        of, {"autoscaling_groups", "name"},
        of.arena.string("eks-" + std::string(of.attribute("name").text) + "-" + stand_in(of, "id"),
                        of.span));
  }
  return {};
}

}  // namespace

AwsLocation location_for(AwsLocation given, std::string_view region_name,
                         std::string_view account_name) {
  if (has_symbol(given.region)) given.region.clear();
  given.fill_from(
      {std::string(partition_of_region(given.region)), symbol(region_name), symbol(account_name)});
  return given;
}

Value Derivation::attribute(std::string_view name) const {
  if (const Value special = special_attribute(*this, name)) return special;
  const Naming* naming =
      find_first(kNamings, [&](const Naming& each) { return each.type == type; });
  if (naming == nullptr) return {};
  if (name == "arn" || name == "Arn" || (name == "id" && naming->id_is_arn)) {
    if (const Value given = setting("arn"); is_set(given)) return given;
    return naming->service.empty() ? Value() : arena.string(arn_of(*this, *naming), span);
  }
  if (name == "id" && (type == "aws_sqs_queue" || type == "aws_eks_node_group")) return {};
  const bool names_it =
      name == "name" || name == "id" || same_name(name, naming->setting) || name == naming->alias;
  return names_it ? arena.string(name_of(*this, *naming), span) : Value();
}

}  // namespace rolecall
