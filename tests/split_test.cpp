// split, diff and generate.

#include <deque>

#include "rolecall/eval/compare.h"
#include "rolecall/syntax/editable_value.h"
#include "rolecall/workload/registry.h"
#include "support.h"

namespace rolecall::test {
namespace {

/// The actions that `after` gains over `before`, behind the relation.
std::string change(const std::string& before, const std::vector<std::string>& after) {
  const TestPolicy old_side(before);
  std::deque<TestPolicy> parts(after.begin(), after.end());
  Policies new_side;
  for (const TestPolicy& part : parts) new_side.push_back(&part.policy);
  const Comparison result = compare({&old_side.policy}, new_side);
  return std::string(
      trim(format_text("{} {}", name_of(result.relation), joined(result.gained.actions(), " "))));
}

Result split_text(const std::string& text, std::string_view args = "") {
  put("in/policy.json", text);
  return run_line(format_text("split in/policy.json {}", args));
}

constexpr std::string_view kThreeReads =
    "wider ec2:DescribeImages ec2:GetInstanceTypesFromInstanceRequirements eks:DescribeNodegroup";

}  // namespace

TEST_CASE("split gains the story's three reads and nothing else") {
  const Workdir dir;
  const Result result = split_text(story());
  CHECK(result.status == 0);
  CHECK(change(story(), {result.out}) == kThreeReads);
  CHECK(result.err.contains("these 3 reads"));
  CHECK(result.err.contains("no write gained; nothing lost"));
  CHECK(result.out.contains(":nodegroup/shop/*"));
  CHECK(verdict_on(result.out).empty());
  CHECK(split_text(result.out).out == result.out);
}

TEST_CASE("the two halves pass together and one at a time, and are not overwritten") {
  const Workdir dir;
  REQUIRE(split_text(story(), "--out-dir out").status == 0);
  CHECK(change(story(), {get("out/policy-read.json"), get("out/policy-write.json")}) ==
        kThreeReads);
  for (const std::string_view args : {"out", "out/policy-read.json", "out/policy-write.json"})
    CHECK(verdict(args).empty());
  put("out/policy-write.json", "mine");
  CHECK(split_text(story(), "--out-dir out").status == 2);
  CHECK(get("out/policy-write.json") == "mine");
  CHECK(split_text(story(), "--out-dir out --force").status == 0);
  CHECK(get("out/policy-write.json").contains("SetDesiredCapacity"));
}

TEST_CASE("split widens nothing but a workload's metadata reads") {
  const Workdir dir;
  const std::string data =
      policy({allow("s3:GetObject s3:PutObject secretsmanager:GetSecretValue ec2:DescribeImages",
                    "*", kOwned),
              deny("s3:*", "arn:aws:s3:::vault/*")});
  CHECK(change(data, {split_text(data).out}) == "equal");
  split_text(data, "--out-dir out");
  CHECK(get("out/policy-read.json").contains("vault"));
  CHECK(get("out/policy-write.json").contains("vault"));

  const std::string regional =
      replace_all(story(), R"("owned")", R"("owned", "aws:RequestedRegion": "eu-west-1")");
  put("out.json", split_text(regional).out);
  const std::string_view ask =
      "simulate out.json --action ec2:DescribeImages --context aws:RequestedRegion=";
  CHECK(run_line(format_text("{}eu-west-1", ask)).status == 0);
  CHECK(run_line(format_text("{}us-east-1", ask)).status == 1);
}

TEST_CASE("a wildcard that spans reads and writes is kept whole, with the reason") {
  const Workdir dir;
  const std::string wide = policy({allow("sqs:* ec2:Describe* ec2:RunInstances")});
  const Result result = split_text(wide, "--out-dir out");
  CHECK(result.err.contains("sqs:*: it matches both reads and writes"));
  CHECK(change(wide, {get("out/policy-read.json"), get("out/policy-write.json")}) == "equal");
  CHECK(run_line("simulate out/policy-read.json --action sqs:ListQueues").status == 0);
  CHECK(run_line("simulate out/policy-read.json --action sqs:DeleteQueue").status == 1);
}

TEST_CASE("split keeps placeholders, mends Sids and reports size") {
  const Workdir dir;
  const std::string named = replace_all(replace_all(story(), "/shop", "/${CLUSTER}"), "\"Effect\"",
                                        R"("Sid": "my-sid", "Effect")");
  const Result result = split_text(named);
  CHECK(result.out.contains(":nodegroup/${CLUSTER}/*"));
  std::set<std::string_view> sids;
  const TestPolicy output(result.out);
  for (const Statement& statement : output.policy.statements) {
    CHECK(std::ranges::all_of(statement.sid, is_alphanumeric));
    CHECK(sids.insert(statement.sid).second);
  }
  CHECK(split_text(
            policy({allow("s3:GetObject s3:PutObject", "arn:aws:s3:::" + std::string(4000, 'b'))}))
            .err.contains("over IAM's limit of 6144"));
}

TEST_CASE("an invalid policy gets its findings, and no file") {
  const Workdir dir;
  const Result result = split_text(replace_all(story(), "Allow", "allow"), "--out-dir out");
  CHECK(result.status == 1);
  CHECK(result.err.contains("invalid-policy"));
  CHECK(files_below(".").size() == 1);
}

TEST_CASE("diff tells gains by its exit status, and reads revisions from git") {
  const Workdir dir;
  put("policy.json", policy({allow("s3:GetObject")}));
  commit_all();
  CHECK(run_line("diff HEAD:policy.json policy.json").status == 0);
  put("policy.json", policy({allow("s3:GetObject s3:DeleteBucket")}));
  const Result wider = run_line("diff HEAD:policy.json policy.json");
  CHECK(wider.status == 1);
  CHECK(wider.out.contains("+ s3:DeleteBucket (write)"));
  const Result narrower = run_line("diff --format json policy.json HEAD:policy.json");
  CHECK(narrower.status == 0);
  CHECK(Parsed(narrower.out)["lost"].items()[0]["action"].text == "s3:DeleteBucket");
  CHECK(run_line("diff HEAD:absent.json policy.json").status == 2);

  put("a.json", policy({allow("s3:GetObject", "arn:aws:s3:::a/*")}));
  put("b.json", policy({allow("s3:GetObject", "arn:aws:s3:::${BUCKET}/*")}));
  const Result unknown = run_line("diff a.json b.json");
  CHECK(unknown.status == 2);
  CHECK(unknown.out.contains("${BUCKET}"));
}

TEST_CASE("a generated policy passes, and misses each of its actions") {
  std::vector<std::string> settings = {
      "cluster-autoscaler --workload-version 1.20",
      "cluster-autoscaler --partition aws-cn",
      "karpenter",
      "karpenter --workload-version 0.31",
      "karpenter --workload-version 0.37",
      "karpenter --region cn-north-1 --account 111122223333",
      "karpenter --feature interruption-queue --feature zonal-shift",
      "karpenter --partition aws-us-gov",
      "ebs-csi",
      "vpc-cni",
      "vpc-cni --feature ipv6",
      "node",
      "node --feature auto-mode",
      "node --feature hybrid",
      "node --feature fargate",
      "node --feature windows"};
  for (const Provisioner& provisioner : provisioners())
    settings.push_back(format_text("cluster-autoscaler --provisioner {}", provisioner.name));
  for (const std::string& setting : settings) {
    INFO(setting);
    const std::string flags = "--cluster shop --workload " + setting;
    const Result result = run_line("generate " + flags);
    REQUIRE(result.status == 0);
    CHECK(verdict_on(result.out, flags).empty());
    const TestPolicy generated(result.out);
    for (size_t i = 0; i < generated.policy.statements.size(); ++i) {
      const auto& actions = generated.policy.statements[i].actions.items;
      for (const ActionPattern& action : actions) {
        EditableValue edited = EditableValue::of(*generated.root);
        auto& statements = edited["Statement"].items;
        std::erase_if(statements[i]["Action"].items,
                      [&](const EditableValue& item) { return item.origin == action.node; });
        if (actions.size() == 1) statements.erase(statements.begin() + static_cast<ptrdiff_t>(i));
        CHECK_MESSAGE(!verdict_on(to_json(edited), flags).empty(), action.text);
      }
    }
  }
  CHECK(run_line("generate --workload cluster-autoscaler").status == 2);
}

}  // namespace rolecall::test
