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
  if (const Value& role = root["spec"]["role"]; kind == "EC2NodeClass" && role.is_string()) {
    estate.resources.push_back({.kind = "node-role", .name = text_of(role), .span = role.span});
  }
}

}  // namespace rolecall
