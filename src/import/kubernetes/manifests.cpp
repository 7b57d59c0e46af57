// Imports the Kubernetes objects that refer to IAM roles: service accounts with an IRSA annotation,
// Karpenter and Auto Mode node classes, and the aws-auth ConfigMap.

#include <algorithm>

#include "../importers.h"
#include "../stack/values.h"
#include "rolecall/syntax/placeholder.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Turns placeholders such as `${CLUSTER}` into symbols.
std::string marked_text(std::string_view text) {
  return with_placeholders(text).value_or(std::string(text));
}

void import_node_class(const Value& root, Model& model) {
  const Value& spec = root["spec"];
  const std::string name = marked_text(root["metadata"]["name"].text);
  const Value& role = spec["role"];
  const bool of_auto_mode = root["kind"].text == "NodeClass";
  if (!role.text.empty())
    model.pools.push_back({of_auto_mode ? NodePool::Kind::AutoMode : NodePool::Kind::NodeClass,
                           name,
                           {},
                           marked_text(role.text),
                           role.span});
  if (of_auto_mode) return;

  Resource node_class{.kind = "node-class", .name = name, .span = root["kind"].span};
  for (const Value& tag : spec["tags"].items())
    node_class.tags.push_back({marked_text(tag.key), marked_text(tag.text)});
  if (spec["tags"].is_unknown()) node_class.tags.push_back({std::string(spec["tags"].text), {}});
  if (spec["capacityReservationSelectorTerms"])
    node_class.features.emplace_back("capacity-reservations");
  if (spec["placementGroupSelector"]) node_class.features.emplace_back("placement-groups");
  const auto from_snapshot = [](const Value& mapping) {
    return static_cast<bool>(mapping["ebs"]["snapshotID"]);
  };
  if (std::ranges::any_of(spec["blockDeviceMappings"].items(), from_snapshot))
    node_class.features.emplace_back("snapshot-volumes");
  node_class.features.emplace_back(role ? "instance-profiles" : "no-instance-profiles");
  model.resources.push_back(std::move(node_class));
  if (!role.text.empty())
    model.resources.push_back(
        {.kind = "node-role", .name = marked_text(role.text), .span = role.span});
}

void import_auth_map(const Value& data, Model& model) {
  model.has_auth_map = true;
  for (const std::string_view list : {"mapRoles", "mapUsers"}) {
    for (const Value& entries : decode_data(property(data, list))) {
      for (const Value& entry : entries.as_list()) {
        const Value& arn = property(entry, "rolearn", "userarn", "arn");
        std::vector<std::string_view> groups;
        for (const Value& group : property(entry, "groups").as_list()) groups.push_back(group.text);
        if (!arn && !entry.text.empty())
          model.gaps.add(Gap::Kind::UnreadManifest, entry.span, "an entry of aws-auth");
        if (arn)
          model.mappings.push_back(
              {marked_text(arn.text), marked_text(joined(groups, ", ")), arn.span});
      }
    }
  }
}

}  // namespace

void import_manifest(const Value& root, Model& model) {
  const std::string_view kind = root["kind"].text;
  const Value& metadata = root["metadata"];
  for (const Value& item :
       kind.ends_with("List") ? root["items"].items() : std::span<const Value>())
    import_manifest(item, model);
  const Value& role_arn = metadata["annotations"]["eks.amazonaws.com/role-arn"];
  if (kind == "ServiceAccount" && !role_arn.text.empty() && metadata["name"]) {
    model.service_accounts.push_back({marked_text(metadata["namespace"].text),
                                      marked_text(metadata["name"].text),
                                      marked_text(role_arn.text), metadata["name"].span});
  }
  if (kind == "EC2NodeClass" ||
      (kind == "NodeClass" && root["apiVersion"].text.starts_with("eks.amazonaws.com/")))
    import_node_class(root, model);
  if (kind == "ConfigMap" && metadata["name"].text == "aws-auth")
    import_auth_map(root["data"], model);
}

}  // namespace rolecall
