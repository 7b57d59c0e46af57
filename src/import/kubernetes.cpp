#include <algorithm>

#include "importers.h"
#include "rolecall/syntax/placeholder.h"

namespace rolecall {
namespace {

std::string text_of(const Value& value) {
  return with_placeholders(value.text).value_or(std::string(value.text));
}

}  // namespace

void import_manifest(const Value& root, Estate& estate) {
  const std::string_view kind = root["kind"].text;
  const Value& metadata = root["metadata"];
  if (kind.ends_with("List")) {
    for (const Value& item : root["items"].items()) import_manifest(item, estate);
  }
  const Value& role_arn = metadata["annotations"]["eks.amazonaws.com/role-arn"];
  if (kind == "ServiceAccount" && role_arn && metadata["name"]) {
    estate.service_accounts.push_back({text_of(metadata["namespace"]), text_of(metadata["name"]),
                                       text_of(role_arn), metadata["name"].span});
  }
  if (kind != "EC2NodeClass") return;
  const Value& spec = root["spec"];
  Resource node_class{
      .kind = "node-class", .name = text_of(metadata["name"]), .span = root["kind"].span};
  for (const Value& tag : spec["tags"].items())
    node_class.tags.push_back(
        {with_placeholders(tag.key).value_or(std::string(tag.key)), text_of(tag)});
  if (spec["capacityReservationSelectorTerms"])
    node_class.features.emplace_back("capacity-reservations");
  if (spec["placementGroupSelector"]) node_class.features.emplace_back("placement-groups");
  const auto from_snapshot = [](const Value& mapping) {
    return static_cast<bool>(mapping["ebs"]["snapshotID"]);
  };
  if (std::ranges::any_of(spec["blockDeviceMappings"].items(), from_snapshot))
    node_class.features.emplace_back("snapshot-volumes");
  node_class.features.emplace_back(spec["role"] ? "instance-profiles" : "no-instance-profiles");
  estate.resources.push_back(std::move(node_class));
  if (const Value& role = spec["role"]; role.is_string()) {
    estate.resources.push_back({.kind = "node-role", .name = text_of(role), .span = role.span});
  }
}

}  // namespace rolecall
