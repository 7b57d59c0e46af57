// The IAM evaluator, checked against recorded decisions, the naive evaluator and edge cases.

#include "rolecall/eval/decide.h"

#include "rolecall/model/resource.h"
#include "support.h"
#include "worlds.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kSession = "arn:aws:sts::111122223333:assumed-role/node/s1";

std::string alone(const std::string& document, const NaiveRequest& request) {
  const TestPolicy read(document);
  return std::string(name_of(decide({.identity = {&read.policy}}, to_request(request)).verdict));
}

/// Whether a condition on the key `k` lets a request through.
bool passes(std::string_view op, std::string_view operand, std::vector<std::string> values) {
  return alone(policy({allow("s:a", "*", when(op, "k", operand))}),
               {"s:a", "*", {{"k", std::move(values)}}}) == "allow";
}

bool matches(std::string_view pattern, const std::string& resource) {
  return alone(policy({allow("s:a", pattern)}), {"s:a", resource, {{"k", {"v*"}}}}) == "allow";
}

std::string grant(std::string_view effect, std::string_view element, std::string_view principals) {
  return policy(
      {format_text(R"({{"Effect": "{}", "{}": {}, "Action": "*"}})", effect, element, principals)});
}

}  // namespace

TEST_CASE("simulate --batch agrees with every recorded decision") {
  const std::string path = in_project("corpus/decisions.jsonl");
  const Result result = run({"simulate", "--batch", path});
  const std::string recorded = get(path);
  const auto questions = split(trim(recorded), '\n');
  const auto results = split(trim(result.out), '\n');
  REQUIRE(questions.size() == 1500);
  REQUIRE(results.size() == 1500);
  for (size_t i = 0; i < questions.size(); ++i) {
    const Parsed question{std::string(questions[i])};
    CHECK(results[i] == format_text(R"({{"id":"{}","decision":"{}"}})", question["id"].text,
                                    question["expect"].text));
  }
}

TEST_CASE("the evaluator agrees with the naive one on random policies, and keeps IAM's laws") {
  Random random(1);
  for (const World& world : worlds()) {
    const std::vector<NaiveRequest> requests = all_requests(world);
    for (int round = 0; round < 40; ++round) {
      std::vector<std::string> statements = random_statements(world, random);
      const TestPolicy identity(policy(statements));
      const TestPolicy limit(policy(random_statements(world, random)));
      std::ranges::reverse(statements);
      statements.push_back(statements[0]);
      const TestPolicy shuffled(policy(statements));
      INFO(identity.source->text(), limit.source->text());
      for (int i = 0; i < 30; ++i) {
        const NaiveRequest& naive = random.pick(requests);
        const Request request = to_request(naive);
        const Verdict verdict = decide({.identity = {&identity.policy}}, request).verdict;
        REQUIRE(name_of(verdict) == naive_decide({identity.root.get()}, naive));
        REQUIRE(verdict == decide({.identity = {&shuffled.policy}}, request).verdict);
        const std::string limited = naive_decide({identity.root.get(), limit.root.get()}, naive);
        REQUIRE(
            name_of(decide({.identity = {&identity.policy}, .boundary = {&limit.policy}}, request)
                        .verdict) == limited);
        REQUIRE(
            name_of(decide({.identity = {&identity.policy}, .session = {&limit.policy}}, request)
                        .verdict) == limited);
        REQUIRE(name_of(decide({.identity = {&identity.policy}, .scp = {{&limit.policy}}}, request)
                            .verdict) == limited);
      }
    }
  }
}

TEST_CASE("an unresolved variable matches nothing") {
  CHECK_FALSE(passes("StringEquals", "${x:gone}", {""}));
  CHECK(passes("StringNotEquals", "${x:gone}", {"a"}));
  CHECK(passes("StringEquals", "${x:gone, 'a'}", {"a"}));
  CHECK(alone(replace_all(policy({allow("s:a", "r${x:gone}")}), "Resource", "NotResource"),
              {"s:a", "r"}) == "allow");
  CHECK(alone(replace_all(policy({allow("s:a", "r")}), R"("r")", R"(["${x:gone}", "r"])"),
              {"s:a", "r"}) == "allow");
}

TEST_CASE("variables need the 2012 version, and never act as wildcards") {
  const std::string old = replace_all(policy({allow("s:a", "${x:k}")}), "2012", "2008");
  CHECK(alone(old, {"s:a", "v", {{"x:k", {"v"}}}}) == "implicit-deny");
  CHECK(alone(old, {"s:a", "${x:k}"}) == "allow");
  CHECK(alone(policy({allow("s:a", "${x:k}")}), {"s:a", "vv", {{"x:k", {"v*"}}}}) ==
        "implicit-deny");
  CHECK(alone(policy({allow("s:a", "arn:aws:sqs:*:${x:k}:${x:k}")}),
              {"s:a", "arn:aws:sqs:r:1:1", {{"x:k", {"1"}}}}) == "allow");
  CHECK(alone(policy({allow("s:a", "*", when("Bool", "x:k", "${x:k}"))}),
              {"s:a", "*", {{"x:k", {"true"}}}}) == "allow");
  CHECK(passes("StringEquals", "a${*}", {"a*"}));
  CHECK(passes("StringLike", "${*}${?}${$}", {"*?$"}));
  CHECK_FALSE(passes("StringLike", "a${*}", {"ab"}));
}

TEST_CASE("a Resource is one wildcard pattern, and a short ARN is padded") {
  CHECK(matches("arn:aws:autoscaling:*:*:*:autoScalingGroupName/eks-*",
                "arn:aws:autoscaling:r:1:autoScalingGroup:id:autoScalingGroupName/eks-a"));
  CHECK(matches("arn:*:q:::x", "arn:aws:s3:q:::x"));
  CHECK(matches("arn:*:s3:::b*c", "arn:aws-cn:s3:::b:c"));
  CHECK(matches("arn:aws:ec2:*:*:*/i", "arn:aws:ec2:r:1:instance/i"));
  CHECK(matches("arn:aws:sqs", "arn:aws:sqs:r:1:q"));
  CHECK_FALSE(matches("arn:aws:S3:::b", "arn:aws:s3:::b"));
  CHECK_FALSE(passes("ArnLike", "arn:*:q:::x", {"arn:aws:s3:q:::x"}));
  const std::string excluding =
      replace_all(policy({allow("s:a", "arn:aws:sqs")}), "Resource", "NotResource");
  CHECK(alone(excluding, {"s:a", "arn:aws:sqs:r:1:q"}) == "implicit-deny");
  CHECK(alone(excluding, {"s:a", "*"}) == "allow");
}

TEST_CASE("dates, addresses and sets at their edges") {
  CHECK(passes("DateEquals", "1767225600", {"2026-01-01T00:00:00Z"}));
  CHECK(passes("DateEquals", "2026-01-01", {"2026-01-01T02:00:00+02:00"}));
  CHECK(passes("DateLessThan", "2026-01-01T00:00:00.5", {"2026-01-01T00:00:00Z"}));
  CHECK(passes("NotIpAddress", "10.0.0.1", {"2001:db8::1"}));
  CHECK(passes("IpAddress", "2001:db8::1", {"2001:DB8:0::1"}));
  CHECK_FALSE(passes("IpAddress", "2001:db8::1", {"2001:db8::2"}));
  CHECK(passes("ForAllValues:StringEquals", "a", {""}));
  CHECK(passes("Null", "false", {""}));
  CHECK(passes("StringEquals", "", {""}));
  CHECK(passes("ForAnyValue:StringEquals", "a", {"a"}));
  CHECK_FALSE(passes("ForAnyValue:StringNotEqualsIfExists", "a", {}));
  CHECK_FALSE(passes("StringEquals", "a", {"a", "b"}));
}

TEST_CASE("a resource policy counts by how closely it names the caller") {
  const TestPolicy other(policy({allow("t:b")}));
  const TestPolicy everything(policy({allow("*")}));
  const auto verdict_for = [&](const std::string& document, Layers layers,
                               const char* action = "s:a") {
    const TestPolicy resource(document);
    layers.resource = {&resource.policy};
    return decide(layers, {std::string(kSession), action, "arn:aws:iam::111122223333:role/x",
                           "111122223333"})
        .verdict;
  };
  const Layers limited{.session = {&other.policy}};
  CHECK(verdict_for(grant("Allow", "Principal", format_text(R"({{"AWS": "{}"}})", kSession)),
                    limited) == Verdict::Allow);
  CHECK(verdict_for(grant("Allow", "Principal", R"("*")"), limited) == Verdict::Allow);
  CHECK(verdict_for(
            grant("Allow", "Principal", R"({"AWS": "arn:aws:iam::111122223333:role/p/node"})"),
            limited) == Verdict::ImplicitDeny);

  const Layers full{.identity = {&everything.policy}};
  const std::string spared =
      grant("Deny", "NotPrincipal",
            R"({"AWS": ["111122223333", "arn:aws:iam::111122223333:role/node"]})");
  CHECK(verdict_for(spared, full) == Verdict::Allow);
  CHECK(verdict_for(spared, {.identity = full.identity, .boundary = full.identity}) ==
        Verdict::ExplicitDeny);
  CHECK(verdict_for(replace_all(spared, "role/node", "user/other"), full) == Verdict::ExplicitDeny);
  CHECK(verdict_for(grant("Allow", "Principal", R"({"AWS": "444455556666"})"), full,
                    "kms:Decrypt") == Verdict::ImplicitDeny);
  CHECK(decide(full, {std::string(kSession), "sts:AssumeRole", "arn:aws:iam::111122223333:role/x"})
            .verdict == Verdict::ImplicitDeny);

  const TestPolicy trust(grant("Allow", "Principal", R"({"Service": "ec2.amazonaws.com"})"));
  CHECK(decide({.resource = {&trust.policy}}, {"ec2.amazonaws.com", "sts:AssumeRole"}).verdict ==
        Verdict::Allow);
  CHECK(decide({.resource = {&trust.policy}}, {"ssm.amazonaws.com", "sts:AssumeRole"}).verdict ==
        Verdict::ImplicitDeny);
}

TEST_CASE("a decision has three values, and names its statement and condition") {
  const TestPolicy read(
      policy({allow("s:b"), allow("s:a", "r-${NAME}", when("StringEquals", "k", "v"))}));
  const auto ask = [&](const char* resource, const char* value) {
    return decide({.identity = {&read.policy}}, to_request({"s:a", resource, {{"k", {value}}}}));
  };
  CHECK(ask("r-1", "v").verdict == Verdict::Unknown);
  CHECK(ask("q", "v").verdict == Verdict::ImplicitDeny);
  const Decision failed = ask("r-1", "w");
  CHECK(failed.verdict == Verdict::ImplicitDeny);
  CHECK(failed.statement == &read.policy.statements[1]);
  CHECK(failed.condition == read.policy.statements[1].conditions.data());
}

TEST_CASE("a call to IAM is not said to go to a region of another partition") {
  const TestPolicy only_virginia(policy(
      {allow("iam:PassRole", "*", when("StringEquals", "aws:RequestedRegion", "us-east-1"))}));
  const auto verdict_in = [&](const std::string& partition) {
    return decide({.identity = {&only_virginia.policy}},
                  request_for("iam:PassRole", {.arn = "*"}, {.partition = partition}))
        .verdict;
  };
  CHECK(verdict_in("aws") == Verdict::Allow);
  CHECK(verdict_in("aws-cn") == Verdict::ImplicitDeny);
  CHECK(verdict_in("aws-eusc") == Verdict::Unknown);
}

}  // namespace rolecall::test
