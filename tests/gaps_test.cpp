// What a gap silences, and how that is counted.

#include "support.h"

namespace rolecall::test {
namespace {

/// A Terraform module whose autoscaler role lacks one write, followed by `more`.
void put_role_lacking_a_write(std::string_view more) {
  put("policy.json",
      policy({allow(all_reads()), allow("as:TerminateInstanceInAutoScalingGroup", "*", kOwned)}));
  put("main.tf", format_text(R"(provider "aws" {{}}
resource "aws_iam_role" "scaler" {{ name = "autoscaler" }}
resource "aws_iam_role_policy" "scaler" {{
  role   = aws_iam_role.scaler.name
  policy = file("policy.json")
}}
{}
)",
                             more));
}

std::string remote_module(std::string_view input) {
  return format_text("module \"other\" {{\n  source = \"example/other/aws\"\n  {}\n}}", input);
}

std::string undecided_count() {
  return std::string(Parsed(run_line("check --format json").out)["summary"]["undecided"].text);
}

TEST_CASE("a role is handed to unread code only by its name or its ARN") {
  const Workdir dir;
  for (const char* input : {R"(tags = { "k8s.io/cluster-autoscaler/enabled" = "true" })",
                            R"(tags = { autoscaler = "on" })", R"(name = "autoscaler-logs")",
                            R"(chart = "charts/autoscaler")",
                            R"(policy = jsonencode({ Resource = aws_iam_role.scaler.arn }))"}) {
    INFO(std::string(input));
    put_role_lacking_a_write(remote_module(input));
    CHECK(verdict() == "error call-not-granted");
    CHECK(undecided_count() == "0");
  }
  for (const char* input :
       {"role = aws_iam_role.scaler.name", R"(role = "autoscaler")", "role = aws_iam_role.scaler",
        "roles = { a = [aws_iam_role.scaler.arn] }", R"(roles = "other,${aws_iam_role.scaler.id}")",
        R"(role = "arn:aws:iam::111122223333:role/autoscaler")"}) {
    INFO(std::string(input));
    put_role_lacking_a_write(remote_module(input));
    CHECK(verdict().empty());
    CHECK(undecided_count() == "1");
  }
}

TEST_CASE("a check that a gap keeps from being made counts as undecided") {
  const Workdir dir;
  const auto put_cluster = [](std::string_view creator_is_admin, std::string_view more) {
    put("main.tf", format_text(R"(module "eks" {{
  source = "terraform-aws-modules/eks/aws"
  name   = "shop"
  enable_cluster_creator_admin_permissions = {}
}}
{}
)",
                               creator_is_admin, more));
  };
  put_cluster("false", "");
  CHECK(verdict() == "warning no-cluster-admin");
  CHECK(undecided_count() == "0");
  put_cluster("false", remote_module(""));
  CHECK(verdict().empty());
  CHECK(undecided_count() == "1");
  put_cluster("true", remote_module(""));
  CHECK(undecided_count() == "0");
}

}  // namespace

}  // namespace rolecall::test
