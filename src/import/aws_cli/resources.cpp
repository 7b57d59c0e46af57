// Reads `--resources` files, which describe existing AWS resources and their tags. A file is either
// AWS CLI output or a short list in rolecall's own format.

#include "rolecall/import/import.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/syntax/placeholder.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Turns placeholders such as `${CLUSTER}` into symbols.
std::string marked(std::string_view text) {
  return with_placeholders(text).value_or(std::string(text));
}

/// AWS prints tags as a map in some places and as a list of pairs in others.
std::vector<Tag> read_tags(const Value& node) {
  std::vector<Tag> tags;
  for (const Value& tag : node.is_array() ? node.items() : expect_members(node)) {
    const std::string_view key = node.is_array() ? expect_text(tag, "Key") : tag.key;
    const Value& value = node.is_array() ? tag["Value"] : tag;
    tags.push_back(
        {marked(key), value.kind == Value::Kind::Null ? "" : marked(text_or(value, ""))});
  }
  return tags;
}

bool mentions(const Value& node, std::string_view key) {
  return node.key == key ||
         std::ranges::any_of(node.items(), [&](const Value& item) { return mentions(item, key); });
}

Resource read_resource(const Value& node, std::string_view kind, const Value& name,
                       const Value& arn, const Value& tags) {
  if (!node.is_object() || (!name && !arn)) {
    throw error_at(node.span, "expected a resource with a name or an ARN");
  }
  Resource resource{.arn = marked(text_or(arn, "")),
                    .kind = std::string(kind),
                    .name = marked(text_or(name, "")),
                    .tags = read_tags(tags),
                    .span = name ? name.span : arn.span};
  if (arn && !split_arn(resource.arn))
    throw error_at(arn.span, format_text("\"{}\" is not an ARN", arn.text));
  return resource;
}

Resource read_group(const Value& node) {
  Resource group = read_resource(node, "group", node["AutoScalingGroupName"],
                                 node["AutoScalingGroupARN"], node["Tags"]);
  if (node["LaunchConfigurationName"].is_string())
    group.features.emplace_back("launch-configurations");
  if (mentions(node["MixedInstancesPolicy"], "InstanceRequirements")) {
    group.features.emplace_back("attribute-based-selection");
  }
  return group;
}

Resource read_nodegroup(const Value& node) {
  Resource nodegroup =
      read_resource(node, "nodegroup", node["nodegroupName"], node["nodegroupArn"], node["tags"]);
  nodegroup.cluster = node["clusterName"].text;
  return nodegroup;
}

/// Reads rolecall's own format.
void read_typed(const Value& root, Model& model) {
  expect_keys(root, {"cluster", "groups", "nodegroups", "resources"});
  const std::string cluster = marked(text_or(root["cluster"], ""));
  model.location.fill_from({.cluster = cluster});
  for (const std::string_view list : {"groups", "nodegroups", "resources"}) {
    const std::string_view kind = list == "resources" ? "" : list.substr(0, list.size() - 1);
    for (const Value& node : root[list].as_list()) {
      expect_keys(node, {"name", "arn", "cluster", "tags"});
      if (kind.empty()) expect_text(node, "arn");
      Resource resource = read_resource(node, kind, node["name"], node["arn"], node["tags"]);
      resource.cluster = marked(text_or(node["cluster"], ""));
      model.resources.push_back(std::move(resource));
    }
  }
}

}  // namespace

void import_resources(const SourcePtr& source, Model& model) {
  model.sources.push_back(source);
  const Value root = parse_settings(*source);
  if (const Value& groups = root["AutoScalingGroups"]) {
    for (const Value& node : groups.as_list()) model.resources.push_back(read_group(node));
  } else if (const Value& nodegroup = root["nodegroup"]) {
    model.resources.push_back(read_nodegroup(nodegroup));
  } else if (const Value& mappings = root["ResourceTagMappingList"]) {
    for (const Value& node : mappings.as_list()) {
      model.resources.push_back(read_resource(node, "", {}, node["ResourceARN"], node["Tags"]));
    }
  } else if (root["groups"] || root["nodegroups"] || root["resources"]) {
    read_typed(root, model);
  } else {
    throw error_at(root.span,
                   "this describes no resources; expected the output of `aws autoscaling "
                   "describe-auto-scaling-groups`, `aws eks describe-nodegroup` or `aws "
                   "resourcegroupstaggingapi get-resources`, or a file with the keys groups, "
                   "nodegroups or resources");
  }
}

}  // namespace rolecall
