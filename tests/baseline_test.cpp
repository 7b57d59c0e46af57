// Baselines: what they accept, what comes back, and how they are written.

#include <array>
#include <filesystem>

#include "support.h"

namespace rolecall::test {
namespace {

/// The findings that `after` has beyond a baseline of `before`.
std::string beyond_baseline(const std::string& name, const std::string& before,
                            const std::string& after) {
  const Workdir dir;
  put(name, before);
  REQUIRE_FALSE(verdict().empty());
  REQUIRE(run_line("check --write-baseline known.json").status == 0);
  put(name, after);
  return verdict("--baseline known.json");
}

std::string with_extra(const std::vector<std::string>& statements) {
  std::vector<std::string> all = {allow(all_reads()), allow(kScaling, "*", kOwned)};
  all.insert(all.end(), statements.begin(), statements.end());
  return policy(all);
}

}  // namespace

TEST_CASE("a baselined finding comes back when the grant behind it widens, and only then") {
  const std::string one_region = when("StringEquals", "aws:RequestedRegion", "eu-west-1");
  const std::string europe = when("StringLike", "aws:RequestedRegion", "eu-*");
  const std::string queues = "arn:aws:sqs:*:*:shop-*";
  const std::vector<std::array<std::string, 2>> narrow_and_wide = {
      {with_extra({allow("sqs:DeleteQueue", queues)}), with_extra({allow("sqs:DeleteQueue")})},
      {with_extra({allow("sqs:DeleteQueue", queues, one_region)}),
       with_extra({allow("sqs:DeleteQueue", queues)})},
      {with_extra({allow("sqs:DeleteQueue", queues, one_region)}),
       with_extra({allow("sqs:DeleteQueue", queues, europe)})},
      {with_extra({allow("sqs:DeleteQueue"), deny("sqs:*", queues)}),
       with_extra({allow("sqs:DeleteQueue")})}};
  for (const auto& [narrow, wide] : narrow_and_wide) {
    INFO(narrow, wide);
    CHECK(beyond_baseline("p.json", narrow, wide) == "warning unneeded-write");
    CHECK(beyond_baseline("p.json", wide, narrow).empty());
    CHECK(beyond_baseline("p.json", narrow, replace_all(narrow, "  ", "\t")).empty());
  }
}

TEST_CASE("a grant is followed into a trust policy, a local and each caller of a module") {
  const auto trust = [](std::string_view subject) {
    constexpr std::string_view kIssuer = "oidc.eks.eu-west-1.amazonaws.com/id/A1";
    return trusting(
        format_text(R"("Federated": "arn:aws:iam::111122223333:oidc-provider/{}")", kIssuer),
        "sts:AssumeRoleWithWebIdentity",
        when("StringLike", format_text("{}:sub", kIssuer),
             format_text("system:serviceaccount:{}", subject)));
  };
  CHECK(beyond_baseline("trust.json", trust("shop-*:*"), trust("*:*")) ==
        "warning trusts-any-service-account");

  const Workdir dir;
  put("m/main.tf",
      "variable \"on\" {}\nlocals { extra = [\"sqs:DeleteQueue\"] }\n"
      "resource \"aws_iam_policy\" \"p\" {\npolicy = jsonencode(" +
          with_extra({R"({"Effect": "Allow", "Action": local.extra, "Resource": var.on})"}) +
          ")\n}\n");
  const auto call_with = [](std::string_view second) {
    put("a/main.tf", "module \"m\" {\nsource = \"../m\"\non = \"arn:aws:sqs:*:*:a\"\n}\n");
    put("b/main.tf",
        format_text("module \"m\" {{\nsource = \"../m\"\non = \"arn:aws:sqs:*:*:{}\"\n}}\n",
                    second));
  };
  call_with("b");
  REQUIRE(run_line("check --write-baseline known.json").status == 0);
  CHECK(verdict("--baseline known.json", true).empty());
  call_with("*");
  CHECK(verdict("--baseline known.json", true) == "warning unneeded-write");
  CHECK(said_by("unneeded-write", "--baseline known.json")
            .contains("the baseline accepted a narrower grant"));
}

TEST_CASE("a baseline of version 1 opens whole, and keeps its entries when it is written again") {
  const Workdir dir;
  std::filesystem::copy(in_project("corpus/released/version-1"), ".",
                        std::filesystem::copy_options::recursive);
  const auto baselined = [] {
    const Parsed report(run_line("check --format json").out);
    CHECK(report["findings"].items().empty());
    return std::string(report["summary"]["baselined"].text);
  };
  const Parsed stored(get("rolecall-baseline.json"));
  REQUIRE(stored["rolecall-baseline"].text == "1");
  const std::string entries = std::to_string(stored["findings"].items().size());
  CHECK(baselined() == entries);
  REQUIRE(run_line("check backup --write-baseline rolecall-baseline.json").status == 0);
  CHECK(get("rolecall-baseline.json").contains("\"grant\""));
  CHECK(baselined() == entries);
}

TEST_CASE("runs that write one baseline at once lose no entry") {
  const Workdir dir;
  const std::string teams = "a b c d e f g h";
  for (const std::string_view team : split(teams, ' '))
    put(format_text("{}/policy.json", team), story());
  for (int round = 0; round < 3; ++round) {
    shell(format_text(
        "rm -f known.json; for team in {}; do rolecall check $team --write-baseline known.json "
        "& done; wait",
        teams));
    CHECK(verdict("--baseline known.json", true).empty());
  }
}

TEST_CASE("findings that differ only in their grants keep their own entries") {
  const std::string one = allow("sqs:DeleteQueue", "arn:aws:sqs:*:*:shop");
  const std::string all = allow("sqs:DeleteQueue");
  CHECK(beyond_baseline("p.json", with_extra({all, one}), with_extra({one, all})).empty());
  CHECK(beyond_baseline("p.json", with_extra({all, one}), with_extra({all, all})) ==
        "warning unneeded-write");
}

TEST_CASE("a grant counts the Deny beside a wildcard, and may narrow in other words") {
  const std::string wide = with_extra({allow("sqs:*")});
  CHECK(beyond_baseline("p.json", with_extra({allow("sqs:*"), deny("sqs:Delete*")}), wide) ==
        "warning unneeded-write");
  CHECK(beyond_baseline("p.json", wide, with_extra({allow("sqs:DeleteQueue")})).empty());

  const auto stack = [](std::string_view resource) {
    return format_text(
        "Resources:\n  P:\n    Type: AWS::IAM::ManagedPolicy\n    Properties:\n      "
        "PolicyDocument: {}",
        replace_all(replace_all(with_extra({allow("sqs:DeleteQueue", "@")}), "\"@\"", resource),
                    "\n", " "));
  };
  CHECK(beyond_baseline("t.yaml", stack("!ImportValue a"), stack(R"([{"Fn::ImportValue": "a"}])"))
            .empty());
  CHECK(beyond_baseline("t.yaml", stack("!ImportValue a"), stack("!ImportValue b")) ==
        "warning unneeded-write");
}

}  // namespace rolecall::test
