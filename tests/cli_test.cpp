// The command line: exit statuses, finding input files, the form of the output, and `simulate`.

#include <filesystem>

#include "support.h"

namespace rolecall::test {
namespace {

void expect_refusal(std::string_view line, std::string_view reason) {
  const Result result = run_line(line);
  CHECK_MESSAGE(result.status == 2, line);
  CHECK_MESSAGE(result.err.contains(reason), result.err);
}

}  // namespace

TEST_CASE("what cannot be done exits 2 and says why") {
  const Workdir dir;
  put("policy.json", story());
  put("odd.json", R"({"Reservations": []})");
  put("typo.yaml", "groups:\n  - name: a\n    tag: {}\n");
  put("deep.json", std::string(5000, '['));
  expect_refusal("check missing.json", "cannot read missing.json: No such file");
  expect_refusal("check deep.json", "limit of 200 levels");
  expect_refusal("check --resources odd.json", "odd.json:1:1: this describes no resources");
  expect_refusal("check --resources typo.yaml",
                 R"(typo.yaml:3:5: unknown key "tag"; did you mean "tags"?)");
  expect_refusal("check --boundary odd.json", "holds no IAM policy");
  expect_refusal("check --workload cluster-autoscalr", R"(did you mean "cluster-autoscaler")");
  expect_refusal("check --provisioner kop", R"(did you mean "kops")");
  expect_refusal("check --feature launch-configuration", R"(did you mean "launch-configurations")");
  expect_refusal("check --fix --write-baseline b.json", "excludes");
  expect_refusal("check --workload-version new", "not a release");
  expect_refusal("check --format xml", "unknown value");
  expect_refusal("check --output /dev/full", "No space left");
  expect_refusal("chek", R"(did you mean "check")");
  expect_refusal("rules tag-not-on-resources", R"(did you mean "tag-not-on-resource")");
  expect_refusal("simulate policy.json --action eks:DescribeNodegrop",
                 "did you mean eks:DescribeNodegroup");
}

TEST_CASE("policies are found by content, and nothing unread counts as clean") {
  const Workdir dir;
  put("a/role_policy", story());
  put("a/POLICY.JSON", "\xEF\xBB\xBF" + replace_all(story(), "\n", "\r\n"));
  put("b/broken.json", replace_all(story(), "\n      ]", ",\n      ]"));
  put("tsconfig.json", "{ // a comment\n}");
  put("waf.json",
      R"({"Name": "r", "Action": {"Block": {}}, "Statement": {"ByteMatchStatement": {}}})");
  put("node_modules/x/policy.json", story());
  put("stack.yaml", "{{ if .On }}\nResources:\n  R: {Type: AWS::IAM::Role}\n{{ end }}\n");
  std::filesystem::create_directory_symlink("..", "a/loop");

  const Parsed report(run_line("check --format json").out);
  CHECK(report["summary"]["policies"].text == "2");
  REQUIRE(report["summary"]["skipped"].items().size() == 1);
  CHECK(report["summary"]["skipped"].items()[0]["path"].text == "stack.yaml");
  CHECK(verdict("a/role_policy") == verdict("a/POLICY.JSON"));
  CHECK(verdict("b") == "error syntax-error");
  CHECK(verdict("tsconfig.json waf.json", true).empty());
}

TEST_CASE("the exit status follows --fail-on") {
  const Workdir dir;
  put("policy.json", story());
  CHECK(run_line("check").status == 1);
  CHECK(run_line("check --fail-on error").status == 0);
  CHECK(run_line("check --fail-on never").status == 0);
  put("policy.json", policy({allow("s3:GetObject s3:PutObject", "arn:aws:s3:::b/*")}));
  CHECK(run_line("check").status == 0);
  CHECK(run_line("check --fail-on note").status == 1);
}

TEST_CASE("the output is the same for any number of jobs") {
  const Workdir dir;
  for (int i = 0; i < 70; ++i) put(format_text("d{}/p{}.json", i % 3, i), story());
  CHECK(run_line("check --jobs 1").out == run_line("check --jobs 4").out);
}

TEST_CASE("a finding shows its lines") {
  const Workdir dir;
  put("policy.json", story());
  CHECK(run_line("check").out.contains(
      R"(warning[tag-not-on-resource]: cluster-autoscaler will be denied eks:DescribeNodegroup: the node group lacks the tag k8s.io/cluster-autoscaler/shop
  --> policy.json:22:9
   |
22 |         "eks:DescribeNodegroup"
   |         ^^^^^^^^^^^^^^^^^^^^^^^ granted only here
...
25 |       "Condition": {"StringEquals": {"aws:ResourceTag/k8s.io/cluster-autoscaler/shop": "owned"}}
   |                                      --------------------------------------------------------- EKS puts this tag on the Auto Scaling group, not on the node group
   |
   = assumed: a managed node group with default tags (--resources gives the real ones)
   = effect: groups that scale from zero lose their labels and taints
   = help: move the read out of this statement (rolecall check --fix), or tag the node group
)"));
}

TEST_CASE("simulate prints the roll call, traces one request, or streams a batch") {
  const Workdir dir;
  put("policy.json", story());
  const Result simulation = run_line("simulate policy.json");
  CHECK(simulation.status == 1);
  CHECK(simulation.out.contains(
      "eks:DescribeNodegroup                            implicit-deny  policy.json:25"));

  const std::string ask =
      "simulate policy.json --action eks:DescribeNodegroup --resource "
      "arn:aws:eks:eu-west-1:111122223333:nodegroup/shop/a/1";
  CHECK(run_line(ask).out.contains("(policy.json:25); the request lacks it"));
  CHECK(run_line(ask + " --tag k8s.io/cluster-autoscaler/shop=owned").out.starts_with("allow"));
  CHECK(run_line("simulate policy.json --action ec2:DescribeImages --tag "
                 "k8s.io/cluster-autoscaler/shop=owned")
            .out.starts_with("implicit-deny"));

  put("lines", "{\"id\": 1, \"request\": {\"action\": \"s:a\"}}\r\n\nnot JSON\n");
  const Result batch = run_line("simulate --batch lines");
  CHECK(batch.out.starts_with(
      "{\"id\":1,\"decision\":\"implicit-deny\"}\n{\"id\":null,\"decision\":\"unknown\""));
  CHECK(batch.err.contains("lines:3:"));
  CHECK(batch.status == 2);
}

TEST_CASE(
    "a grant that the catalog shows to be dead is reported in any policy, within the guards") {
  const std::string tag = when("StringEquals", "ec2:ResourceTag/team", "a");
  CHECK(verdict_on(policy({allow("ec2:DescribeVpcs", "*", tag)})) ==
        "warning condition-never-passes");
  CHECK(verdict_on(policy({allow("ec2:DescribeVpcs", "*", tag), allow("ec2:Describe*")}), "", true)
            .empty());
  CHECK(verdict_on(policy({allow("kms:DescribeKey", "*",
                                 when("ForAnyValue:StringEquals", "aws:TagKeys", "a"))}),
                   "", true) == "note condition-never-passes");
  CHECK(verdict_on(
            policy({allow("aws-marketplace:Subscribe", "*",
                          when("ForAnyValue:StringEquals", "aws-marketplace:ProductId", "a"))}))
            .empty());
  CHECK(verdict_on(policy({allow("eks:DeleteAccessEntry", "arn:aws:eks:*:*:cluster/a")})) ==
        "warning resource-never-matches");
  CHECK(verdict_on(policy({allow("s3:GetObject", "arn:aws:s3:::bucket")})) ==
        "warning resource-never-matches");
  CHECK(verdict_on(policy({allow("states:StartExecution", "arn:aws:states:*:*:statemachine:a")}),
                   "", true) == "note resource-never-matches");
  CHECK(verdict_on(policy({allow("secretsmanager:DeleteSecret",
                                 "arn:aws:secretsmanager:*:*:sqlworkbench!*")}),
                   "", true)
            .empty());
  CHECK(verdict_on(policy({allow("eks:ListClusters", "arn:aws:eks:*:*:cluster/*")}), "", true)
            .empty());
  CHECK(verdict_on(policy({allow("ec2:RunInstances", "arn:aws:ec2:*:*:subnet/*")}), "", true)
            .empty());
}

}  // namespace rolecall::test
