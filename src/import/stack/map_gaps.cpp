// Copies a stack's gaps (the parts that could not be read) to the model, and to each role for which
// they could hide a policy.

#include "mapper.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {

/// Adds a gap to each role whose name or ARN is passed in `input` to unread code, which could
/// attach policies to it. Keys do not count, nor do longer strings that merely contain the name.
void Mapper::add_handovers(const Value& input) {
  for (const Value& item : input.items()) add_handovers(item);
  const auto hand_over = [&](std::string_view reference) {
    Role* role = model_.role_named(reference);
    if (role != nullptr && !role->gaps.could_hide(Hidden::WorkloadPolicy))
      role->gaps.add(Gap::Kind::HandedToUnreadCode, input.span,
                     "a module or stack that receives the role");
  };
  // Terraform can pass the whole resource, which is an unknown that is named after its address.
  for (const Declaration* role :
       input.is_unknown() ? all("aws_iam_role") : std::span<const Declaration* const>()) {
    if (input.text == symbol("${" + role->address + "}")) hand_over(derived(*role, "name"));
  }
  // CloudFormation passes a list as one string with commas.
  for (const std::string_view item : split(input.text, ',')) {
    const std::string_view text = trim(item);
    const bool is_arn = text.contains(":role/") && !text.contains(' ') && !text.contains("\"");
    if (!text.empty() && (is_arn || !text.contains('/'))) hand_over(text);
  }
}

void Mapper::map_gaps() {
  for (const Gap& gap : stack_.gaps.all()) model_.gaps.add(gap);
  for (const Value& input : stack_.unread_inputs) add_handovers(input);
  for (const Hidden hidden : {Hidden::WorkloadPolicy, Hidden::FurtherPolicies}) {
    const Gap* gap = stack_.gaps.hiding(hidden);
    for (Role& role : gap == nullptr ? std::span<Role>() : model_.roles) {
      if (!role.gaps.could_hide(hidden)) role.gaps.add(gap->kind, gap->span, gap->what);
    }
  }
}

}  // namespace rolecall
