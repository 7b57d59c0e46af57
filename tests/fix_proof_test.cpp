// A fix is made only if it is proved on the unit as that is really used.

#include <filesystem>

#include "rolecall/commands/fixing.h"
#include "rolecall/fs/disk.h"
#include "support.h"

namespace rolecall::test {
namespace {

/// What `--fix` says, having left `path` as it was.
std::string refusal(const std::string& path, std::string_view args = "") {
  const std::string before = get(path);
  const Result result = run_line(format_text("check --fix {}", args));
  INFO(result.out, result.err);
  CHECK(result.status == 1);
  CHECK(get(path) == before);
  return result.out + result.err;
}

bool is_fixed(const std::string& path, std::string_view args = "") {
  const std::string before = get(path);
  run_line(format_text("check --fix {}", args));
  return get(path) != before;
}

std::string policy_resource(std::string_view expression) {
  return format_text("resource \"aws_iam_policy\" \"p\" {{\n  policy = {}\n}}\n", expression);
}

}  // namespace

TEST_CASE("a fix never repeats or moves a placeholder that is filled by its position") {
  const Workdir dir;
  put("policy.json", replace_all(story(), "shop", "%s"));
  CHECK(refusal("policy.json").contains("filled by its position"));
  CHECK(run_line("split policy.json").err.contains("filled by its position"));

  put("main.tf",
      policy_resource(format_text(
          "jsonencode({})", replace_all(story(), "\"owned\"", R"x(format("%s", "owned"))x"))));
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
  CHECK(run_line("check --fix").out.contains("it drops a comment"));
  CHECK(get("main.tf").contains("# security asked for this"));
  CHECK(run_line("split main.tf").out.contains("# security asked for this"));
}

TEST_CASE("a fix is not made if a policy could pass one of IAM's limits") {
  const auto padded = [](const std::string& text, size_t size) {
    const std::string filler(size - policy_size(*Parsed(text).root), 'a');
    return replace_all(text, "\"Version\"", format_text(R"("Id": "{}", "Version")", filler));
  };
  const auto inline_policy = [](std::string_view name, const std::string& text) {
    return format_text(
        "resource \"aws_iam_role_policy\" \"{}\" {{\nrole = \"r\"\npolicy = jsonencode({})\n}}\n",
        name, text);
  };
  const Workdir dir;
  put("policy.json", padded(story(), 6000));
  CHECK(refusal("policy.json").contains("limit of 6144"));
  CHECK_FALSE(run_line("check --format sarif").out.contains(R"("safe": true)"));
  put("main.tf", policy_resource(format_text("jsonencode({})", get("policy.json"))));
  CHECK(refusal("main.tf").contains("limit of 6144"));
  put("main.tf", inline_policy("a", get("policy.json")) +
                     inline_policy("b", padded(policy({allow("sqs:ListQueues")}), 4100)));
  CHECK(refusal("main.tf").contains("limit of 10240"));
  put("main.tf", inline_policy("a", get("policy.json")));
  CHECK(is_fixed("main.tf", "main.tf"));
  put("main.tf", replace_all(inline_policy("a", padded(story(), 2000)), "role", "user"));
  CHECK(refusal("main.tf").contains("limit of 2048"));
}

TEST_CASE("a fix never moves statements that other code picks by position") {
  for (const std::string_view pick :
       {"local.policy.Statement[1].Action", "element(local.list, 1)", "slice(local.list, 1, 2)",
        "[for s in local.list : s.Action][1]", "zipmap([1, 2], local.list)",
        "{ for i, s in local.list : i => s.Action }",
        "[for p in [local.policy] : p.Statement[1].Action]"}) {
    INFO(pick);
    const Workdir dir;
    put("policy.json", story());
    const std::string loading =
        "locals {\npolicy = jsondecode(file(\"policy.json\"))\nlist = local.policy.Statement\n}\n";
    put("main.tf", loading + format_text("output \"o\" {{ value = {} }}\n", pick));
    CHECK(refusal("policy.json", "policy.json").contains("picks its statements by position"));
    put("main.tf", loading +
                       "output \"first\" { value = local.list[0] }\noutput \"o\" { value = [for s "
                       "in local.list : s.Effect] }\n");
    CHECK(is_fixed("policy.json", "policy.json"));
  }
}

TEST_CASE("a fix never makes a list of a lone statement that other code reads") {
  const Workdir dir;
  put("policy.json", format_text(R"({{"Version": "2012-10-17", "Statement": {}}})",
                                 allow(format_text("{}{}", kScaling, kBasicReads), "*", kOwned)));
  const std::string loading = "locals { policy = jsondecode(file(\"policy.json\")) }\n";
  for (const std::string_view use :
       {"local.policy.Statement.Action", "[local.policy[\"Statement\"]]",
        "lookup(local.policy, \"Statement\").Action"}) {
    INFO(use);
    put("main.tf", loading + format_text("output \"o\" {{ value = {} }}\n", use));
    CHECK(refusal("policy.json", "policy.json").contains("picks its statements by position"));
  }
  put("main.tf", loading + "output \"o\" { value = jsonencode(local.policy) }\n");
  CHECK(is_fixed("policy.json", "policy.json"));
}

TEST_CASE("a fix may repeat a lookup that the policy itself makes") {
  const Workdir dir;
  const std::string policy = replace_all(story(), "owned", "${var.stages[terraform.workspace]}");
  put("main.tf",
      "variable \"stages\" {}\n" + policy_resource(format_text("jsonencode({})", policy)));
  REQUIRE(get("main.tf").contains("var.stages["));
  CHECK(is_fixed("main.tf"));
}

TEST_CASE("a fix is proved on each module of the repository that reads its file") {
  const Workdir dir;
  put(".git/HEAD", "");
  put("policies/scaler.json", story());
  put("stages/prod/main.tf", R"(data "aws_iam_policy_document" "all" {
  source_policy_documents = [file("../../policies/scaler.json")]
  statement {
    actions   = ["s3:GetObject"]
    resources = ["arn:aws:s3:::)" +
                                 std::string(5400, 'a') + "\"]\n}\n}\n" +
                                 policy_resource("data.aws_iam_policy_document.all.json"));
  CHECK(refusal("policies/scaler.json", "policies/scaler.json").contains("limit of 6144"));
  const Workdir below("policies");
  CHECK(refusal("scaler.json").contains("limit of 6144"));
  put("../other/.rolecall.yaml", "var-files: absent.tfvars\n");
  put("../other/main.tf", "");
  put("../stages/prod/main.tf", policy_resource("file(\"../../policies/scaler.json\")"));
  CHECK(is_fixed("scaler.json"));
}

TEST_CASE("a fix that is refused leaves the others in its file to be made") {
  const Workdir dir;
  const std::string large = replace_all(
      story(), "\"Version\"", format_text(R"("Id": "{}", "Version")", std::string(5450, 'a')));
  put("main.tf", policy_resource(format_text("jsonencode({})", large)) +
                     replace_all(policy_resource(format_text(
                                     "jsonencode({})", replace_all(story(), "shop", "other"))),
                                 "\"p\"", "\"q\""));
  run_line("check --fix");
  CHECK(get("main.tf").contains("nodegroup/other"));
  CHECK_FALSE(get("main.tf").contains("nodegroup/shop"));
}

TEST_CASE("a file that two paths lead to is fixed once") {
  const Workdir dir;
  put("a/policy.json", story());
  std::filesystem::create_directory("b");
  std::filesystem::create_symlink("../a/policy.json", "b/policy.json");
  const Result result = run_line("check --fix");
  CHECK_MESSAGE(result.status == 0, result.err);
  CHECK(verdict().empty());
}

TEST_CASE("a fix never writes a reference that means nothing where it stands") {
  const Workdir dir;
  put("stack.yaml", R"(Parameters: {Name: {Type: String}}
Resources:
  P:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [autoscaling:SetDesiredCapacity, autoscaling:TerminateInstanceInAutoScalingGroup, eks:DescribeNodegroup]
            Resource: "*"
            Condition:
              StringEquals:
                autoscaling:ResourceTag/eks:cluster-name: !Ref Name
)");
  run_line("check --fix");
  for (const std::string text = get("stack.yaml"); const std::string_view line : split(text, '\n'))
    CHECK_MESSAGE((!line.contains("${") || line.contains("Sub")), line);
}

TEST_CASE("each of a finding's fixes is proved before a report calls it safe") {
  const Workdir dir;
  put("policy.json", story());
  const Disk disk;
  CheckOptions options{.project = {.paths = {"policy.json"}}};
  options.with_fixes = true;
  Outcome outcome = check(options, disk);
  std::vector<Fix>& fixes = outcome.findings.at(0).fixes;
  Fix widening = fixes.at(0);
  widening.edit.text = replace_all(widening.edit.text, "ec2:DescribeImages", "ec2:*");
  REQUIRE(widening.edit.text != fixes[0].edit.text);
  fixes.resize(1);
  fixes.push_back(widening);
  vet_fixes(outcome, options.project, disk);
  CHECK(fixes[0].safe);
  CHECK_FALSE(fixes[1].safe);
}

TEST_CASE("Terraform's JSON syntax is not edited, whatever the folder is called") {
  for (const std::string path : {"main.tf.json", "main.tofu.json"}) {
    const Workdir dir;
    put(path, format_text(R"({{"locals": {{"p": {}}}, "resource": {{"aws_iam_policy": {{"p":
      {{"policy": "${{jsonencode(local.p)}}"}}}}}}}})",
                          story()));
    refusal(path);
  }
  const Workdir dir;
  put("from.tf.json/policy.json", story());
  CHECK(is_fixed("from.tf.json/policy.json"));
}

}  // namespace rolecall::test
