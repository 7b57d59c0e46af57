// A fix is made only if it is proved on the unit as that is really used.

#include <filesystem>

#include "support.h"

namespace rolecall::test {
namespace {

/// What `--fix` says, having left `path` as it was.
std::string refusal(const std::string& path, std::string_view args = "") {
  const std::string before = get(path);
  const Result result = run_line(say("check --fix {}", args));
  INFO(result.out, result.err);
  CHECK(result.status == 1);
  CHECK(get(path) == before);
  return result.out + result.err;
}

bool is_fixed(const std::string& path, std::string_view args = "") {
  const std::string before = get(path);
  run_line(say("check --fix {}", args));
  return get(path) != before;
}

std::string managed(std::string_view expression) {
  return say("resource \"aws_iam_policy\" \"p\" {{\n  policy = {}\n}}\n", expression);
}

}  // namespace

TEST_CASE("a fix never repeats or moves a placeholder that is filled by its position") {
  const Workdir dir;
  put("policy.json", replace_all(story(), "shop", "%s"));
  CHECK(has(refusal("policy.json"), "filled by its position"));
  CHECK(has(run_line("split policy.json").err, "filled by its position"));

  put("main.tf", managed(say("jsonencode({})",
                             replace_all(story(), "\"owned\"", "format(\"%s\", \"owned\")"))));
  CHECK(is_fixed("main.tf", "main.tf"));
}

TEST_CASE("a fix never drops a comment") {
  const Workdir dir;
  put("main.tf", R"(data "aws_iam_policy_document" "d" {
  statement {
    actions   = ["autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"]
    resources = ["*"]
  }
  statement {
    actions   = ["autoscaling:DescribeAutoScalingGroups"]
    resources = ["*"]
    condition {
      test     = "StringEquals" # security asked for this
      variable = "aws:ResourceTag/k8s.io/cluster-autoscaler/shop"
      values   = ["owned"]
    }
  }
}
)");
  CHECK(has(run_line("check --fix").out, "it drops a comment"));
  CHECK(has(get("main.tf"), "# security asked for this"));
  CHECK(has(run_line("split main.tf").out, "# security asked for this"));
}

}  // namespace rolecall::test
