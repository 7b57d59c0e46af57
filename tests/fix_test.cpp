// check --fix and check --diff.

#include <filesystem>

#include "random.h"
#include "rolecall/text/patch.h"
#include "support.h"

namespace rolecall::test {
namespace {

std::string fixed(const std::string& text, const std::string& path = "policy.json") {
  const Workdir dir;
  put(path, text);
  const Result first = run_line("check --fix");
  CHECK_MESSAGE(first.status == 0, first.out);
  std::string once = get(path);
  run_line("check --fix");
  CHECK(get(path) == once);
  return once;
}

std::string without_blanks(std::string text) {
  std::erase_if(text, is_blank);
  return text;
}

}  // namespace

TEST_CASE("--fix keeps indentation, line ends and the byte order mark") {
  const std::string clean = fixed(story());
  CHECK(clean != story());
  CHECK(fixed(replace_all(story(), "\n", "\r\n")) == replace_all(clean, "\n", "\r\n"));
  CHECK(fixed(replace_all(story(), "  ", "\t")) == replace_all(clean, "  ", "\t"));
  CHECK(fixed("\xEF\xBB\xBF" + story()) == "\xEF\xBB\xBF" + clean);
  CHECK(fixed(without_blanks(story())) == without_blanks(clean));
}

TEST_CASE("--fix turns a lone statement into a list") {
  const std::string statement = allow(all_reads() + std::string(kScaling), "*", kOwned);
  const std::string result =
      fixed(format_text("{{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": {}\n}}\n",
                        trim(replace_all(statement, "\n  ", "\n"))));
  CHECK(result == fixed(policy({statement})));
}

TEST_CASE("--fix keeps the comments of YAML") {
  const std::string result = fixed(R"(Version: "2012-10-17"
Statement:
  - Effect: Allow
    Action: [autoscaling:Describe*, ec2:DescribeLaunchTemplateVersions, ec2:DescribeInstanceTypes]
    Resource: "*"
  # Scaling.
  - Effect: Allow
    Action:
      - autoscaling:SetDesiredCapacity  # up
      # For scale from zero.
      - ec2:DescribeImages
      - autoscaling:TerminateInstanceInAutoScalingGroup
      - eks:DescribeNodegroup
    Resource: "*"
    Condition:
      StringEquals:
        aws:ResourceTag/k8s.io/cluster-autoscaler/shop: owned  # ours
)",
                                   "policy.yaml");
  for (const std::string_view kept :
       {"  # Scaling.\n", "SetDesiredCapacity  # up\n",
        "# For scale from zero.\n      - ec2:DescribeImages\n", "owned  # ours\n"}) {
    CHECK_MESSAGE(result.contains(kept), result);
  }
}

TEST_CASE("--fix follows a link and keeps the mode") {
  namespace fs = std::filesystem;
  const Workdir dir;
  put("real/policy.json", story());
  fs::permissions("real/policy.json", fs::perms(0640));
  fs::create_symlink("real/policy.json", "link.json");
  CHECK(run_line("check --fix link.json").status == 0);
  CHECK(fs::is_symlink("link.json"));
  CHECK(get("real/policy.json") != story());
  CHECK(fs::status("real/policy.json").permissions() == fs::perms(0640));
}

TEST_CASE("--diff prints a patch that applies, and --fix on standard input prints the text") {
  const Workdir dir;
  put("policy.json", story());
  const Result result = run_line("check --diff");
  CHECK(result.status == 1);
  CHECK(get("policy.json") == story());
  CHECK(shell("rolecall check --fix - <policy.json 2>/dev/null").out == fixed(story()));
  put("fix.patch", result.out);
  CHECK(shell("git apply fix.patch").status == 0);
  CHECK(get("policy.json") == fixed(story()));
}

TEST_CASE("a fix that needs a decision is shown, and not made") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {autoscaler("*"), "aws:ResourceTag/k8s.io/cluster-autoscaler/"},
      {policy({allow(all_reads()), allow("as:SetDesiredCapacity", "*", kOwned)}),
       "TerminateInstanceInAutoScalingGroup"},
      {policy({allow(all_reads()),
               allow(format_text("{}as:UpdateAutoScalingGroup", kScaling), "*", kOwned)}),
       "remove autoscaling:UpdateAutoScalingGroup"}};
  for (const auto& [text, shown] : cases) {
    const Workdir dir;
    put("policy.json", text);
    const Result result = run_line("check --fix");
    CHECK(result.status == 1);
    CHECK(after(result.out, "not applied").contains(shown));
    CHECK(get("policy.json") == text);
    CHECK(run_line("check --diff").out.empty());
  }
}

TEST_CASE("SARIF carries the fix") {
  const Workdir dir;
  put("policy.json", story());
  const Parsed log(run_line("check --format sarif").out);
  const Value& fix = log["runs"].items()[0]["results"].items()[0]["fixes"].as_list()[0];
  const Value& replacement = fix["artifactChanges"].items()[0]["replacements"].items()[0];
  const auto offset = [&](std::string_view key) {
    size_t at = 0;
    for (int line = std::stoi(std::string(replacement["deletedRegion"][key].text)); line > 1;
         --line)
      at = story().find('\n', at) + 1;
    return static_cast<uint32_t>(at);
  };
  CHECK(apply_edits(story(), {{offset("startLine"), offset("endLine"),
                               std::string(replacement["insertedContent"]["text"].text)}}) ==
        fixed(story()));
}

TEST_CASE("a patch of random texts applies") {
  const Workdir dir;
  Random random(3);
  const auto text = [&] {
    std::string lines = "start\n";
    while (!random.one_in(14))
      lines += random.pick(std::vector<std::string>{"a\n", "a\n", "a\n", "b\n", "c\n"});
    return lines + (random.one_in(3) ? "end" : "");
  };
  for (int round = 0; round < 25; ++round) {
    const std::string before = text();
    const std::string after = text();
    if (before == after) continue;
    put("f", before);
    put("patch", "--- a/f\n+++ b/f\n" + unified_hunks(before, after));
    REQUIRE(shell("git apply patch").status == 0);
    CHECK(get("f") == after);
  }
}

TEST_CASE("a split lines up comments and equals signs as terraform fmt does") {
  const Workdir dir;
  put("main.tf", R"(data "aws_iam_policy_document" "a" {
  statement {
    sid = "A" # first
    actions = [
      "ec2:CreateTags",                   # labels
      "ec2:DeleteTags",                   // too
      "ec2:DescribeInstanceTypeOfferings" # sizes
    ]
    resources = ["${var.a == "#" ? "a = b" : "c"}"]
  }
}
)");
  const std::string out = run_line("split main.tf").out;
  INFO(out);
  CHECK(out.contains("      \"ec2:CreateTags\", # labels\n      \"ec2:DeleteTags\"  // too\n"));
  CHECK(out.contains("      \"ec2:DescribeInstanceTypeOfferings\" # sizes\n"));
  CHECK(out.contains("    resources = [\"${var.a == \"#\" ? \"a = b\" : \"c\"}\"]\n"));
}

TEST_CASE("a formatted module stays formatted where brackets share a line") {
  const auto split_of = [](std::string_view statements) {
    const Workdir dir;
    put("main.tf",
        format_text("resource \"aws_iam_policy\" \"p\" {{\n  policy = jsonencode({})\n}}\n",
                    statements));
    return run_line("split main.tf").out;
  };
  CHECK(split_of(R"({
    Statement = [{
      Effect   = "Allow"
      Action   = ["sqs:ListQueues", "sqs:PurgeQueue"]
      Resource = "*"
    }]
  })")
            .contains("      Resource = \"*\"\n      }, {\n      Effect   = \"Allow\"\n"));
}

}  // namespace rolecall::test
