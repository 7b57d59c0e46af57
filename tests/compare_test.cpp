// Policy comparison, checked against brute force on random policies and on chosen cases.

#include "rolecall/eval/compare.h"

#include "support.h"
#include "worlds.h"

namespace rolecall::test {
namespace {

using Texts = std::vector<std::string>;

std::string relation(const Texts& before, const Texts& after) {
  const TestPolicy old_side(policy(before));
  const TestPolicy new_side(policy(after));
  return std::string(name_of(compare({&old_side.policy}, {&new_side.policy}).relation));
}

std::string relation_when(const std::string& before, const std::string& after) {
  return relation({allow("s3:GetObject", "*", before)}, {allow("s3:GetObject", "*", after)});
}

bool is_gain(const TestPolicy& before, const TestPolicy& after, const NaiveRequest& request) {
  return naive_decide({after.root.get()}, request) == "allow" &&
         naive_decide({before.root.get()}, request) != "allow";
}

/// Returns whether the comparison gave up.
bool hold_against_brute_force(const TestPolicy& before, const TestPolicy& after,
                              const std::vector<NaiveRequest>& requests) {
  const Gains gains = find_gains({&before.policy}, {&after.policy});
  for (const Gain& gain : gains.found)
    REQUIRE(is_gain(before, after, to_naive(gain.witnesses.at(0))));
  if (!gains.found.empty()) return false;
  if (!gains.doubt.empty()) return true;
  REQUIRE(std::ranges::none_of(
      requests, [&](const NaiveRequest& request) { return is_gain(before, after, request); }));
  return false;
}

}  // namespace

TEST_CASE("a gain is real, and no gain means none by brute force, for every operator family") {
  const char* longer = std::getenv("ROLECALL_TEST_ROUNDS");
  const int rounds = longer == nullptr ? 40 : std::stoi(longer);
  Random random(2);
  for (const World& world : worlds()) {
    const std::vector<NaiveRequest> requests = all_requests(world);
    int doubts = 0;
    for (int round = 0; round < rounds; ++round) {
      Texts statements = random_statements(world, random);
      const TestPolicy before(policy(statements));
      // Near neighbours are the hard cases.
      if (random.one_in(3)) statements = random_statements(world, random);
      if (random.one_in(2)) statements.pop_back();
      statements.push_back(random_statement(world, random));
      const TestPolicy after(policy(statements));
      INFO(world.name, before.source->text(), after.source->text());
      doubts += static_cast<int>(hold_against_brute_force(before, after, requests));
      // NOLINTNEXTLINE(readability-suspicious-call-argument): the other way round, on purpose
      doubts += static_cast<int>(hold_against_brute_force(after, before, requests));
    }
    CHECK_MESSAGE(doubts <= (world.name == "variables" ? rounds / 5 : 0), world.name);
  }
}

TEST_CASE("policies that say the same in other words are equal") {
  CHECK(relation({allow("s3:Get* S3:GETOBJECT")}, {allow("s3:Get*")}) == "equal");
  CHECK(relation({allow("*")}, {allow("*:*")}) == "equal");
  CHECK(relation({allow("*"), deny("iam:*")},
                 {replace_all(allow("iam:*"), "Action", "NotAction")}) == "equal");
  CHECK(relation({allow("s:a", "a*")}, {allow("s:a", "a"), allow("s:a", "a?*")}) == "equal");
  CHECK(relation({allow("s:a", "*", when("IpAddress", "aws:SourceIp", "10.0.0.0/23"))},
                 {allow("s:a", "*", when("IpAddress", "aws:SourceIp", "10.0.0.0/24")),
                  allow("s:a", "*", when("IpAddress", "aws:SourceIp", "10.0.1.0/24"))}) == "equal");
  CHECK(relation_when(when("DateLessThan", "aws:CurrentTime", "2026-01-01"),
                      when("DateLessThan", "aws:CurrentTime", "1767225600")) == "equal");
  CHECK(relation_when(when("Bool", "aws:SecureTransport", "true"),
                      when("StringEquals", "aws:SecureTransport", "true")) == "equal");
}

TEST_CASE("small differences are seen") {
  CHECK(relation_when(when("StringEquals", "k", "a"), when("StringEqualsIfExists", "k", "a")) ==
        "wider");
  CHECK(relation_when(when("StringLike", "k", "*"), when("StringLike", "k", "?*")) == "narrower");
  CHECK(relation_when(when("NumericLessThan", "k", "10"),
                      when("NumericLessThanEquals", "k", "9")) == "narrower");
  CHECK(relation_when(when("ForAnyValue:StringEquals", "k", "a"),
                      when("ForAllValues:StringEquals", "k", "a")) == "incomparable");
  CHECK(relation_when(when("ArnLike", "k", "arn:*:s:r:a:x"),
                      when("StringLike", "k", "arn:*:s:r:a:x")) == "wider");
  CHECK(relation({allow("eks:DescribeNodegroup")}, {allow("eks:DescribeNodegroup*")}) == "wider");
}

TEST_CASE("a symbol is shared, and the answer is unknown only where it depends on it") {
  for (const std::string name : {"${aws:username}", "${BUCKET}"}) {
    CHECK(relation({allow("s:a s:b", "r/" + name)},
                   {allow("s:a", "r/" + name), allow("s:b", "r/" + name)}) == "equal");
    CHECK(relation({allow("s:a", "r/" + name)}, {allow("s:a s:b", "r/" + name)}) == "wider");
    CHECK(relation({allow("s:a", "r/" + name + "/*")}, {allow("s:a", "r/" + name + "/x")}) ==
          "narrower");
  }
  CHECK(relation({allow("s:a", "r/*"), deny("s:a", "r/b")}, {allow("s:a", "r/${aws:username}")}) ==
        "incomparable");
  CHECK(relation({allow("s:a", "r/*"), deny("s:a", "r/b")}, {allow("s:a", "r/${NAME}")}) ==
        "unknown");
  CHECK(relation({allow("s:a", "r/b")}, {allow("s:a", "r/${NAME}")}) == "unknown");
  CHECK(relation({allow("s3:GetObject"), deny("${ACTION}")}, {allow("s3:GetObject")}) == "unknown");
}

TEST_CASE("trust policies are compared by their principals") {
  const auto admitting = [](std::string_view principal) {
    return Texts{format_text(
        R"({{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {{"AWS": "{}"}}}})",
        principal)};
  };
  CHECK(relation(admitting("111122223333"), admitting("arn:aws:iam::111122223333:root")) ==
        "equal");
  CHECK(relation(admitting("111122223333"), admitting("arn:aws:iam::111122223333:role/ci")) ==
        "narrower");
  CHECK(relation(admitting("111122223333"), admitting("*")) == "wider");
}

TEST_CASE("many overlapping wildcards do not blow up") {
  Texts statements;
  for (char c = 'a'; c <= 't'; ++c)
    statements.push_back(allow("s:a", format_text("*{0}*{0}*{0}*", c)));
  Texts more = statements;
  more.push_back(allow("s:a", "*a*b*a*b*a*"));
  CHECK(relation(statements, more) == "equal");
}

}  // namespace rolecall::test
