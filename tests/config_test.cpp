// .rolecall.yaml, ignores, baselines and what is left out of a walk.

#include "rolecall/text/path_patterns.h"
#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kTooWide = "warning reaches-other-cluster";

std::string failure(std::string_view args = "") {
  const Result result = run_line(format_text("check {}", args));
  CHECK(result.status == 2);
  return result.err;
}

}  // namespace

TEST_CASE("the nearest configuration holds what the flags do, and flags win") {
  const Workdir dir;
  put("iam/policy.json", autoscaler("*", kOwned));
  put(".rolecall.yaml", "cluster: other\n");
  CHECK(verdict().contains("tag-not-on-resource"));
  CHECK(verdict("iam/policy.json").contains("tag-not-on-resource"));
  CHECK(run_line("simulate iam/policy.json").status == 1);
  CHECK(verdict("--cluster shop").empty());
  CHECK(verdict("--no-config").empty());
  put(".rolecall.yaml", "cluster: other\npaths:\n  - match: iam/\n    cluster: shop\n");
  CHECK(verdict().empty());
  put("iam/.rolecall.yaml", "resources: groups.yaml\n");
  put("iam/groups.yaml",
      "cluster: shop\ngroups: [{name: spot, tags: {k8s.io/cluster-autoscaler/shop: shared}}]\n");
  CHECK(verdict() == "error tag-not-on-resource");
  CHECK(verdict("--config .rolecall.yaml").empty());
}

TEST_CASE("a faulty configuration exits 2, with the line and the nearest name") {
  const Workdir dir;
  put("policy.json", story());
  const std::vector<std::pair<std::string_view, std::string_view>> faults = {
      {"clustr: shop\n", "\"cluster\""},
      {"\nrules:\n  unknown-actoin: off\n", ".rolecall.yaml:3:3"},
      {"select: [unknown-actoin]\n", "\"unknown-action\""},
      {"ignore: [{rule: unknown-action}]\n", "\"reason\" is missing"},
      {"provisioner: eksclt\n", "\"eksctl\""},
      {"boundary: gone.json\n", "no file gone.json"},
      {"cluster: [\n", ".rolecall.yaml:2"}};
  for (const auto& [text, said] : faults) {
    put(".rolecall.yaml", text);
    CHECK_MESSAGE(failure().contains(said), text);
  }
}

TEST_CASE("rules are selected and given severities") {
  const Workdir dir;
  put("policy.json", autoscaler("*"));
  put(".rolecall.yaml", "rules: {reaches-other-cluster: error}\n");
  CHECK(verdict() == "error reaches-other-cluster");
  put(".rolecall.yaml", "rules: {exposes: off}\n");
  CHECK(verdict().empty());
  put(".rolecall.yaml", "select: [breaks]\n");
  CHECK(verdict().empty());
  put(".rolecall.yaml", "fail-on: error\n");
  CHECK(run_line("check").status == 0);
  CHECK(run_line("check --fail-on warning").status == 1);
}

TEST_CASE("a configured role is wholly visible") {
  const Workdir dir;
  put("a/reads.json", policy({allow(all_reads())}));
  put("b/writes.json", policy({allow("as:SetDesiredCapacity", "*", kOwned)}));
  put(".rolecall.yaml", "roles:\n  - files: [a/reads.json, b/writes.json]\n");
  for (const std::string_view args : {"", "a", "b/writes.json"})
    CHECK(verdict(args) == "error call-not-granted");
  CHECK_FALSE(said_by("call-not-granted").contains("DescribeAutoScalingGroups"));
  put(".rolecall.yaml",
      "roles:\n  - files: b/writes.json\n    managed-policies: AutoScalingFullAccess\n    partial: "
      "true\n");
  CHECK_FALSE(said_by("call-not-granted").contains("TerminateInstance"));
}

TEST_CASE("an ignore needs its rule, path and Sid to fit, and is reported once unused") {
  const Workdir dir;
  put("iam/policy.json", replace_all(autoscaler("*"), "\"Effect\"", R"("Sid": "", "Effect")"));
  put("iam/named.json", policy({allow(all_reads()), replace_all(allow(kScaling), "\"Effect\"",
                                                                R"("Sid": "Scale", "Effect")")}));
  put(".rolecall.yaml",
      "ignore:\n  - {rule: reaches-other-cluster, path: 'iam/*.json', sid: Scale, reason: one "
      "cluster}\n");
  CHECK(verdict("", true) == kTooWide);
  CHECK(verdict("iam/named.json", true).empty());
  CHECK(verdict("iam/policy.json", true) == kTooWide);
  put("iam/named.json", autoscaler("*", kOwned));
  CHECK(verdict("", true) == format_text("note unused-ignore, {}", kTooWide));
}

TEST_CASE("an inline ignore covers its line, or the block below it") {
  const Workdir dir;
  const auto with = [](std::string_view above, std::string_view behind) {
    put("policy.yaml",
        format_text("Version: '2012-10-17'\nStatement:\n{}\n- Effect: Allow\n  Action:\n  - "
                    "ec2:DescribeImage {}\n  Resource: '*'\n",
                    above, behind));
  };
  with("# rolecall: ignore[unknown-action] why", "");
  CHECK(verdict("", true).empty());
  with("", "# rolecall: ignore[duplicate-key, unknown-action]");
  CHECK(verdict("", true) == "note unused-ignore");
  with("- {Effect: Deny, Action: '*', Resource: '*'}  # rolecall: ignore[unknown-action]", "");
  CHECK(verdict().contains("unknown-action"));
  with("# rolecall: ignore[unknown-actoin]", "");
  CHECK(failure().contains("\"unknown-action\""));
}

TEST_CASE("a baseline survives reformatting, hides nothing new, and keeps other files' entries") {
  const Workdir dir;
  put("a/policy.json", autoscaler("*"));
  put("b/policy.json", story());
  REQUIRE(run_line("check --write-baseline known.json").status == 0);
  put("a/policy.json",
      "\n\n" + replace_all(policy({allow(kScaling), allow(all_reads())}), "  ", "\t"));
  CHECK(verdict("--baseline known.json", true).empty());
  {
    const Workdir below("a");
    CHECK(verdict("--baseline ../known.json", true).empty());
  }
  put("a/policy.json", policy({allow(all_reads()), allow(kScaling),
                               allow("as:UpdateAutoScalingGroup", "*", kOwned)}));
  CHECK(verdict("--baseline known.json") == "warning unneeded-write");

  put("a/policy.json", autoscaler("*", kOwned));
  put(".rolecall.yaml", "baseline: known.json\n");
  CHECK(verdict("", true) == "note unused-ignore");
  CHECK(verdict("b", true).empty());
  REQUIRE(run_line("check a --write-baseline known.json").status == 0);
  CHECK(verdict("", true).empty());
  CHECK(run_line("check --write-baseline b/policy.json").status == 2);
  CHECK(get("b/policy.json") == story());
}

TEST_CASE("ignored and excluded files are left out of a walk, but checked if named") {
  const Workdir dir;
  put(".git/HEAD", "");
  put(".gitignore", "out/\n*.tmp.json\n!kept.tmp.json\n");
  put(".rolecall.yaml", "exclude: [vendor/**]\n");
  for (const std::string path :
       {"out/p.json", "a/x.tmp.json", "b/kept.tmp.json", "vendor/c/p.json"})
    put(path, autoscaler("*"));
  CHECK(verdict() == kTooWide);
  CHECK(verdict("a").empty());
  CHECK(verdict("out") == kTooWide);
  CHECK(verdict("a/x.tmp.json") == kTooWide);
  CHECK(verdict("vendor/c/p.json") == kTooWide);
  CHECK(verdict("--force-exclude vendor/c/p.json").empty());
  CHECK(findings("--no-respect-gitignore").size() == 3);
}

TEST_CASE("path patterns agree with git") {
  const Workdir dir;
  REQUIRE(shell("git init -q").status == 0);
  const std::vector<std::string> paths = {"x", "a/x", "a/b/x", "a/b/c/y", "b/a/x", "ab/y"};
  for (const std::string& path : paths) put(path, "");
  for (const std::string_view line : {"x", "/x", "a/", "/a", "a/x", "a/*", "a/**", "**/b", "a/**/x",
                                      "*/x", "?", "[ab]/x", "x/", "a*"}) {
    put(".gitignore", line);
    PathPatterns patterns;
    patterns.add(line);
    std::string ours;
    for (const std::string& path : paths) ours += patterns.cover(path) ? path + "\n" : "";
    CHECK_MESSAGE(ours == shell("git check-ignore " + joined(paths, " ")).out, line);
  }
}

TEST_CASE("a Boolean may be spelt in any way that YAML allows") {
  const Workdir dir;
  put("policy.json", policy({allow(kScaling)}));
  const auto with = [](std::string_view partial) {
    put(".rolecall.yaml", format_text("roles: [{{files: policy.json, partial: {}}}]\n", partial));
    return verdict();
  };
  CHECK(with("true") != with("false"));
  CHECK(with("True") == with("true"));
  CHECK(with("FALSE") == with("false"));
}

}  // namespace rolecall::test
