// Imports the roles and policies of a whole AWS account from the output of `aws iam
// get-account-authorization-details`.

#include "../importers.h"
#include "../stack/stack.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {

void import_account(const Value& root, const Workspace& workspace, Model& model) {
  ValueArena arena(scratch_for(*root.span.source, model), workspace.comparing);
  Stack stack{.location = location_for(workspace.location, "${region}", "${account}"),

              .generated = true};
  stack.gaps.add(Gap::Kind::OutsideResources, root.span, "resources outside IAM");
  const auto declare = [&](std::string_view type, const Value& name, Values settings,
                           std::string_view builtin_policy = {}) {
    settings.push_back(keyed("name", name));
    stack.declarations.push_back(
        {.type = is_mapped(type) ? type : "",
         .address = std::string(name.text),
         .properties = arena.object(settings, name.span),
         .span = name.span,
         .dialect = Dialect::CloudFormation,
         .annotations = {.deployed = true, .builtin_policy = builtin_policy},
         .full_type = type});
  };
  for (const Value& policy : root["Policies"].items()) {
    const Value* version = find_first(policy["PolicyVersionList"].items(), [](const Value& each) {
      return each["IsDefaultVersion"].text == "true";
    });
    if (version == nullptr || !policy["PolicyName"]) continue;
    declare("aws_iam_policy", policy["PolicyName"],
            {keyed("policy", (*version)["Document"]), keyed("arn", policy["Arn"])},
            policy["Arn"].text.contains(":iam::aws:") ? policy["PolicyName"].text : "");
  }
  for (const auto& [type, prefix] :
       {std::pair("aws_iam_role", "Role"), std::pair("aws_iam_user", "User"),
        std::pair("aws_iam_group", "Group")}) {
    for (const Value& holder : root[format_text("{}DetailList", prefix)].items()) {
      Values arns;
      for (const Value& attached : holder["AttachedManagedPolicies"].items())
        arns.push_back(attached["PolicyArn"]);
      const Value& name = holder[format_text("{}Name", prefix)];
      if (!name) continue;
      declare(
          type, name,
          {keyed("arn", holder["Arn"]),
           keyed("assume_role_policy", holder["AssumeRolePolicyDocument"]),
           keyed("Policies", holder[format_text("{}PolicyList", prefix)]),
           keyed("managed_policy_arns", arena.list(arns, holder.span)),
           keyed("groups", holder["GroupList"]),
           keyed("permissions_boundary", holder["PermissionsBoundary"]["PermissionsBoundaryArn"])});
    }
  }
  map_stack(stack, arena, model);
}

}  // namespace rolecall
