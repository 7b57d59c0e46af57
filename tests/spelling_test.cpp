// A result does not depend on the working folder, on a path's spelling, or on where files are held.

#include <ranges>
#include <sstream>

#include "rolecall/cli/cli.h"
#include "rolecall/fs/overlay.h"
#include "support.h"

namespace rolecall::test {
namespace {

/// The bad or the good side of a case, in a copy of the corpus.
struct Side {
  std::string folder;
  std::vector<std::string> args;

  /// `command`, with each argument that names a file spelt from `prefix`.
  std::vector<std::string> line(std::vector<std::string> command, const std::string& prefix) const {
    for (const std::string& arg : args)
      command.push_back(arg.ends_with(".json") ? prefix + arg : arg);
    return command;
  }
};

/// Makes the working folder a repository that holds the corpus.
std::vector<Side> commit_corpus() {
  REQUIRE(shell(format_text("cp -r '{}' . && mkdir x", in_project("corpus"))).status == 0);
  commit_all();
  std::vector<Side> sides;
  for (const std::string& path : files_below("corpus")) {
    if (!path.ends_with("/case.json")) continue;
    const Parsed about(get(path));
    for (const std::string_view side : {"bad/", "good/"})
      sides.emplace_back(replace_all(path, "case.json", side),
                         std::ranges::to<std::vector<std::string>>(expect_texts(about["args"])));
  }
  REQUIRE(sides.size() > 100);
  return sides;
}

/// The report on the side's folder, spelt as `prefix`, without that prefix in its paths.
std::string report(const Side& side, const std::string& prefix, const FileSystem* files = nullptr) {
  std::ostringstream out;
  std::ostringstream err;
  const int status =
      run_cli(side.line({"check", "--format", "json", prefix + "."}, prefix), {out, err}, files);
  REQUIRE_MESSAGE(status != 2, err.str());
  const std::string shown = replace_all(prefix, "x/../", "");
  return shown.empty() ? out.str() : replace_all(out.str(), shown, "");
}

TEST_CASE("every case gives the same report however its folder is reached") {
  const Workdir dir;
  const std::vector<Side> sides = commit_corpus();
  const std::string root = std::string(trim(shell("pwd -P").out)) + "/";
  Overlay memory("/nowhere/");
  memory.set(memory.path(".git/HEAD"), "");
  for (const std::string& path : files_below("corpus")) memory.set(memory.path(path), get(path));
  for (const Side& side : sides) {
    INFO(side.folder);
    const std::string expected = report(side, side.folder);
    CHECK(report(side, root + side.folder) == expected);
    CHECK(report(side, "x/../" + side.folder) == expected);
    CHECK(report(side, side.folder, &memory) == expected);
    const Workdir own(side.folder);
    CHECK(report(side, "") == expected);
  }
}

TEST_CASE("every case equals its last commit") {
  const Workdir dir;
  for (const Side& side : commit_corpus()) {
    size_t compared = 0;
    for (const std::string& path : files_below(side.folder)) {
      INFO(path);
      const Result result = run(side.line({"diff", "HEAD:" + path, path}, side.folder));
      // A list of resources, say, has nothing to compare.
      if (result.err.contains("holds no IAM policy")) continue;
      CHECK_MESSAGE(result.out.starts_with("equal"), result.out, result.err);
      CHECK(result.status == 0);
      ++compared;
    }
    CHECK_MESSAGE(compared > 0, side.folder);
  }
}

constexpr std::string_view kAppRole = R"(
resource "aws_iam_role" "app" { name = "app" }
resource "aws_iam_role_policy" "app" {
  role   = aws_iam_role.app.name
  policy = file("${path.module}/policy.json")
}
)";

TEST_CASE("both sides of a diff get the boundary") {
  const Workdir dir;
  put("main.tf", kAppRole);
  put("policy.json", policy({allow("s3:GetObject")}));
  put("limits/boundary.json", policy({allow("s3:*")}));
  commit_all();
  const auto relation = [] {
    return run_line("diff --boundary limits/boundary.json HEAD:main.tf main.tf").out;
  };
  CHECK(relation().starts_with("equal"));
  put("policy.json", policy({allow("s3:GetObject s3:PutObject")}));
  CHECK(relation().starts_with("wider"));
}

TEST_CASE("a diff starts git once") {
  const Workdir dir;
  put("main.tf", kAppRole);
  put("policy.json", policy({allow("s3:GetObject")}));
  commit_all();
  CHECK(shell("GIT_TRACE=$PWD/trace rolecall diff HEAD:main.tf HEAD~0:main.tf").status == 0);
  CHECK(trim(shell("grep -c 'built-in: git' trace").out) == "1");
}

TEST_CASE("a policy that a module loads is checked under any spelling") {
  const Workdir dir;
  put("main.tf", kAppRole);
  put("policy.json", story());
  put("x/keep", "");
  const std::string expected = verdict("policy.json");
  CHECK(!expected.empty());
  CHECK(verdict("x/../policy.json") == expected);
  CHECK(shell("rolecall check --stdin-filename ./policy.json <policy.json").status == 1);
}

TEST_CASE("a manifest that a walk leaves out is not read beside a module") {
  const Workdir dir;
  put("main.tf",
      format_text(
          R"(resource "aws_iam_role" "app" {{
  name               = "app"
  assume_role_policy = <<END
{}
END
}})",
          trusting(
              R"("Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/A")",
              "sts:AssumeRoleWithWebIdentity",
              when("StringEquals", "oidc.eks.eu-west-1.amazonaws.com/id/A:sub",
                   "system:serviceaccount:shop:app"))));
  put("scratch.yaml", R"(apiVersion: v1
kind: ServiceAccount
metadata:
  name: debug
  namespace: shop
  annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/app"}
)");
  commit_all();
  CHECK(run_line("check").out.contains("debug"));
  put(".gitignore", "scratch.yaml\n");
  CHECK_FALSE(run_line("check").out.contains("debug"));
  put(".gitignore", "");
  put(".rolecall.yaml", "exclude: [scratch.yaml]\n");
  CHECK_FALSE(run_line("check").out.contains("debug"));
}

}  // namespace

}  // namespace rolecall::test
