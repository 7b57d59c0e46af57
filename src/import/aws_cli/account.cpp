// Imports the roles and policies of a whole AWS account from the output of `aws iam
// get-account-authorization-details`.

#include "../importers.h"
#include "../stack/stack.h"
#include "rolecall/text/strings.h"

namespace rolecall {

void import_account(const Value& root, const Workspace& workspace, Model& model) {
  ValueArena arena(scratch_for(*root.span.source, model));
  Stack stack{.location = location_for(workspace.location, "${region}", "${account}"),

              .generated = true};
  stack.gaps.add(Gap::Kind::OutsideResources, root.span, "resources outside IAM");
  const auto declare = [&](std::string_view type, const Value& name, Values settings,
                           std::string_view builtin_policy = {}) {
    settings.push_back(keyed("name", name));
    stack.declarations.push_back(
        {.type = type,
         .address = std::string(name.text),
         .properties = arena.object(settings, name.span),
         .span = name.span,
         .dialect = Dialect::CloudFormation,
         .annotations = {.deployed = true, .builtin_policy = builtin_policy}});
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
  for (const Value& role : root["RoleDetailList"].items()) {
    Values arns;
    for (const Value& attached : role["AttachedManagedPolicies"].items())
      arns.push_back(attached["PolicyArn"]);
    if (!role["RoleName"]) continue;
    declare(
        "aws_iam_role", role["RoleName"],
        {keyed("arn", role["Arn"]), keyed("assume_role_policy", role["AssumeRolePolicyDocument"]),
         keyed("Policies", role["RolePolicyList"]),
         keyed("managed_policy_arns", arena.list(arns, role.span)),
         keyed("permissions_boundary", role["PermissionsBoundary"]["PermissionsBoundaryArn"])});
  }
  for (const auto& [list, name, policies] :
       {std::array{"UserDetailList", "UserName", "UserPolicyList"},
        std::array{"GroupDetailList", "GroupName", "GroupPolicyList"}}) {
    for (const Value& holder : root[list].items()) {
      if (holder[name]) declare("", holder[name], {holder[policies]});
    }
  }
  map_stack(stack, arena, model);
}

}  // namespace rolecall
