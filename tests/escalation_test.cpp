// The ways from a node's role to an administrator's.

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kRoles = "arn:aws:iam::111122223333:role/";
constexpr std::string_view kWholeAccount = R"("AWS": "arn:aws:iam::111122223333:root")";

std::string dumped_role(std::string_view name, const std::string& trust, std::string_view arns) {
  return format_text(
      R"({{"RoleName": "{0}", "Arn": "{1}{0}", "AssumeRolePolicyDocument": {2}, "AttachedManagedPolicies": [{3}]}})",
      name, kRoles, trust, arns);
}

/// The verdict on an account in which the node's own policy has these statements.
std::string verdict_with(const std::vector<std::string>& statements) {
  const auto attached = [](std::string_view arn) {
    return format_text(R"({{"PolicyArn": "arn:aws:iam::{}"}})", arn);
  };
  const std::string node = attached("aws:policy/AmazonEKSWorkerNodePolicy") + "," +
                           attached("aws:policy/AmazonEC2ContainerRegistryPullOnly") + "," +
                           attached("111122223333:policy/own");
  const std::string admin = attached("aws:policy/AdministratorAccess");
  const Workdir dir;
  put("account.json",
      format_text(R"({{"RoleDetailList": [{}, {}, {}], "Policies": [{{"PolicyName": "own",
          "Arn": "arn:aws:iam::111122223333:policy/own", "PolicyVersionList": [{{"IsDefaultVersion": true, "Document": {}}}]}}]}})",
                  dumped_role("node", trusting(R"("Service": "ec2.amazonaws.com")"), node),
                  dumped_role("admin", trusting(R"("Service": "lambda.amazonaws.com")"), admin),
                  dumped_role("plain", trusting(kWholeAccount), ""), policy(statements)));
  return verdict();
}

std::string on_role(std::string_view actions, std::string_view name) {
  return allow(actions, format_text("{}{}", kRoles, name));
}

}  // namespace

TEST_CASE("a node that can change a role, or its own policy, can become an administrator") {
  CHECK(verdict_with({on_role("iam:UpdateAssumeRolePolicy", "admin")}) == "error escalation-path");
  CHECK(verdict_with({on_role("iam:UpdateAssumeRolePolicy", "plain")}).empty());
  CHECK(verdict_with({on_role("iam:PutRolePolicy sts:AssumeRole", "plain")}) ==
        "error escalation-path");
  CHECK(verdict_with({on_role("iam:PutRolePolicy", "plain")}).empty());
  CHECK(verdict_with({on_role("iam:PassRole", "admin"), allow("lambda:CreateFunction")}) ==
        "error escalation-path");
  CHECK(verdict_with({on_role("iam:PassRole", "admin")}).empty());
  CHECK(verdict_with({allow("iam:CreatePolicyVersion", "arn:aws:iam::111122223333:policy/own")}) ==
        "error privilege-escalation");
  CHECK(verdict_with({allow("iam:CreatePolicyVersion", "arn:aws:iam::111122223333:policy/other")})
            .empty());
}

TEST_CASE("an EC2_LINUX entry for another kind of node is blamed, and not the role") {
  const Workdir dir;
  put("main.tf", format_text(R"(resource "aws_iam_role" "r" {{
  assume_role_policy  = jsonencode({})
  managed_policy_arns = [for name in ["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly"] : "arn:aws:iam::aws:policy/${{name}}"]
}}
resource "aws_eks_access_entry" "e" {{
  principal_arn = aws_iam_role.r.arn
  type          = "EC2_LINUX"
}}
)",
                             trusting(R"("Service": "ssm.amazonaws.com")")));
  CHECK(verdict("--feature no-init-validation") == "warning wrong-entry-type");
  CHECK(said_by("wrong-entry-type").contains("HYBRID_LINUX"));
}

TEST_CASE("a path may lead through a role that can only rewrite an administrator's trust") {
  const Workdir dir;
  put("main.tf", format_text(R"(provider "aws" {{ allowed_account_ids = ["111122223333"] }}
resource "aws_iam_role" "node" {{
  name                = "node"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"]
  inline_policy {{ policy = jsonencode({}) }}
}}
resource "aws_iam_role" "middle" {{
  name               = "middle"
  assume_role_policy = jsonencode({})
  inline_policy {{ policy = jsonencode({}) }}
}}
resource "aws_iam_role" "admin" {{
  name                = "admin"
  assume_role_policy  = jsonencode({})
  managed_policy_arns = ["arn:aws:iam::aws:policy/AdministratorAccess"]
}})",
                             policy({on_role("sts:AssumeRole", "middle")}), trusting(kWholeAccount),
                             policy({on_role("iam:UpdateAssumeRolePolicy", "admin")}),
                             trusting(R"("Service": "lambda.amazonaws.com")")));
  CHECK(verdict("--account 111122223333").contains("escalation-path"));
}

}  // namespace rolecall::test
