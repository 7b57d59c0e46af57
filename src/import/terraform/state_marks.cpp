// Knows the keys under which Terraform's plans and state, and Pulumi's state, mark sensitive
// values.

#include "state_marks.h"

#include <array>

#include "../pulumi/pulumi.h"
#include "rolecall/text/strings.h"

namespace rolecall {

bool is_part_of_state(const Value& node) {
  constexpr auto kStateKeys =
      std::to_array<std::string_view>({"terraform_version", "root_module", "sensitive_values",
                                       "sensitive_attributes", "after_sensitive", "after_unknown"});
  return node.is_object() && std::ranges::any_of(node.items(), [&](const Value& member) {
           if (member.key == "primary") return static_cast<bool>(member["attributes"]);
           if (member.key == "sensitive") return static_cast<bool>(node["value"]);
           if (member.key == "mode") return member.text == "managed" && node["name"];
           return contains(kStateKeys, member.key) || member.text.starts_with("urn:pulumi:");
         });
}

const Value& sensitivity_of(const Value& item, const Value& parent, const Value& parent_marks) {
  static constexpr Value kMarked{.kind = Value::Kind::Bool, .text = "true"};
  static constexpr Value kUnmarked;
  if (parent.is_array()) {
    const auto index = static_cast<size_t>(&item - parent.first_item);
    return index < parent_marks.item_count ? parent_marks.items()[index] : kUnmarked;
  }
  if (item.key == "values") return parent["sensitive_values"];
  if (item.key == "after") return parent["after_sensitive"];
  if (item.key == "before") return parent["before_sensitive"];
  if (item.key == "value" || item.key == "default" || item.key == "expression")
    return parent["sensitive"];
  // A plan does not mark sensitive values in its variables and configuration, so hide them all.
  if ((item.key == "variables" || item.key == "configuration") && parent["format_version"])
    return kMarked;
  if (parent[kPulumiSignature]) return kMarked;
  // State lists the paths of sensitive attributes beside them.
  const auto is_its_path = [&](const Value& path) {
    return !path.items().empty() && path.items()[0]["value"].text == item.key;
  };
  if (item.key == "attributes") return parent["sensitive_attributes"];
  return parent_marks.is_array() && std::ranges::any_of(parent_marks.items(), is_its_path)
             ? kMarked
             : parent_marks[item.key];
}

}  // namespace rolecall
