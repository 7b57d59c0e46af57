// `diff` on whole trees and revisions, and `check --base`.

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kRoleOfInputs = R"(
variable "actions" { default = ["s3:GetObject"] }
variable "size" { default = 1 }
resource "aws_iam_role" "app" { name = "app" }
resource "aws_iam_role_policy" "p" {
  role   = aws_iam_role.app.id
  policy = jsonencode({ Statement = [{ Effect = "Allow", Action = var.actions, Resource = "*" }] })
})";

std::string since_head(std::string_view args = "") {
  return std::string(before(run_line(format_text("diff --base HEAD {}", args)).out, ":"));
}

}  // namespace

TEST_CASE("units that appear, go or read a changed file are compared") {
  const Workdir dir;
  put("shared/policy.json", policy({allow("s3:GetObject")}));
  put("prod/main.tf",
      "resource \"aws_iam_role_policy\" \"p\" {\n role = \"app\"\n policy = "
      "file(\"policy.json\")\n}");
  put("iam/scaler.json", autoscaler("*", kOwned));
  REQUIRE(shell("ln -s ../shared/policy.json prod/policy.json").status == 0);
  commit_all();
  put("notes.md", "notes");
  CHECK(since_head() == "equal");
  put("shared/policy.json", policy({allow("s3:*")}));
  CHECK(run_line("diff --base HEAD prod").out.contains("role app in prod/"));
  CHECK(since_head("iam") == "equal");
  commit_all();
  CHECK(run_line("diff HEAD^:. HEAD:.").status == 1);
  CHECK(run_line("diff HEAD:. HEAD^:.").status == 0);
  CHECK(run_line("diff HEAD:. .").out.starts_with("equal"));
  CHECK(run_line("diff :. .").out.starts_with("equal"));

  put("iam/scaler.json",
      replace_all(get("iam/scaler.json"), "SetDesiredCapacity", "DescribeScalingActivities"));
  CHECK(run_line("diff --base HEAD")
            .out.contains(
                "breaks: cluster-autoscaler can no longer call autoscaling:SetDesiredCapacity: "));
  REQUIRE(shell("rm -r iam").status == 0);
  CHECK(since_head() == "narrower");
  put("staging/main.tf", kRoleOfInputs);
  CHECK(since_head() == "incomparable");
}

TEST_CASE("each side has its own variable files, and a change cannot exclude itself") {
  const Workdir dir;
  put("iam/main.tf", kRoleOfInputs);
  put("iam/envs/prod.tfvars", "size = 2\n");
  commit_all();
  put("iam/envs/prod.tfvars", "size = 3\n");
  CHECK(since_head() == "equal");
  put("iam/envs/prod.tfvars", "actions = [\"s3:*\"]\n");
  CHECK(since_head() == "wider");
  CHECK(run_line("diff --var-file iam/envs/prod.tfvars HEAD:iam iam").status == 1);
  commit_all();
  put(".rolecall.yaml", "exclude: [other]\n");
  put("other/p.json", policy({allow("*")}));
  CHECK(since_head() == "wider");
  commit_all();
  put("other/p.json", policy({allow("s3:*")}));
  CHECK(since_head() == "equal");
}

TEST_CASE("a change cannot hide behind a boundary that it adds to the configuration") {
  const Workdir dir;
  put("p.json", policy({allow("s3:GetObject")}));
  commit_all();
  put("limit.json", get("p.json"));
  put(".rolecall.yaml", "boundary: limit.json\n");
  put("p.json", policy({allow("s3:*")}));
  CHECK(since_head() == "wider");
}

TEST_CASE("a file that cannot be read is a gap, and not a refusal") {
  const Workdir dir;
  put("main.tf", kRoleOfInputs);
  put("terraform.tfvars", "\x01GITCRYPT\x02 one");
  commit_all();
  put("more.tf", "# a remark\n");
  CHECK(since_head() == "equal");
  for (const auto& [path, text] :
       {std::pair("terraform.tfvars", "\x01GITCRYPT\x02 two"), std::pair("more.tf", "resource {{"),
        std::pair("cdk/stack.ts", "import * as iam from 'aws-cdk-lib/aws-iam';"),
        std::pair("live/terragrunt.hcl", "inputs = { admin = true }")}) {
    INFO(path);
    put(path, text);
    const Result result = run_line("diff --base HEAD");
    CHECK(result.out.starts_with("unknown"));
    CHECK(result.out.contains(format_text("? {}:1: ", path)));
    commit_all();
  }
}

TEST_CASE("a missing revision or merge base is refused with advice") {
  const Workdir dir;
  put("p.json", policy({allow("s3:*")}));
  commit_all();
  REQUIRE(shell("git branch first && git checkout -q --orphan second").status == 0);
  put("q.json", policy({allow("s3:*")}));
  commit_all();
  for (const std::string_view command : {"diff", "check"}) {
    const Result missing = run_line(format_text("{} --base origin/main", command));
    CHECK(missing.status == 2);
    CHECK(missing.err.contains("git fetch origin main:refs/remotes/origin/main"));
    CHECK(run_line(format_text("{} --base first", command)).err.contains("git fetch --unshallow"));
  }
}

TEST_CASE("check --base reports only new findings, even after a file is renamed") {
  const Workdir dir;
  put("iam/old.json", story());
  commit_all();
  REQUIRE(!verdict().empty());
  REQUIRE(shell("git mv iam/old.json iam/renamed.json").status == 0);
  CHECK(verdict("--base HEAD").empty());
  CHECK(verdict("--base HEAD iam/renamed.json").empty());
  CHECK(run_line("check --base HEAD").out.contains(" not new"));
  put("other/new.json", policy({allow("ec2:DescribeImage")}));
  CHECK(verdict("--base HEAD") == verdict("other"));
}

}  // namespace rolecall::test
