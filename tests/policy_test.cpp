// Reading policies: what IAM's grammar accepts and rejects, and how a policy's size is counted.

#include "rolecall/catalog/catalog.h"
#include "support.h"

namespace rolecall::test {
namespace {

std::string faults_in(const std::string& members) {
  const TestPolicy read(
      format_text(R"({{"Version": "2012-10-17", "Statement": {{{}}}}})", members));
  std::vector<std::string> messages;
  messages.reserve(read.policy.faults.size());
  for (const GrammarError& fault : read.policy.faults) messages.push_back(fault.message);
  return joined(messages, " | ");
}

}  // namespace

TEST_CASE("the grammar's liberties are accepted") {
  CHECK(faults_in(R"("Sid": "", "Resource": "*", "Action": "s3:*", "Effect": "Deny")").empty());
  CHECK(
      faults_in(
          R"("Effect": "Allow", "NotAction": "a:b", "NotResource": "*", "Condition": {"Bool": {"k": true}, "NumericEquals": {"n": [1]}})")
          .empty());
  CHECK(
      faults_in(
          R"("Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"})")
          .empty());
}

TEST_CASE("each breach of the grammar is named") {
  const std::string sound = R"("Effect": "Allow", "Action": "a:b", "Resource": "*")";
  CHECK(faults_in(R"("Action": "a:b", "Resource": "*")") == "the statement has no Effect");
  CHECK(faults_in(R"("Effect": "Allow", "Action": "a:b")") == "the statement has no Resource");
  CHECK(faults_in(R"("Effect": "Allow", "Action": [], "Resource": [1])") ==
        "Action is empty | Resource takes strings, not a number");
  CHECK(faults_in(sound + R"(, "Conditions": {})") ==
        R"(unknown element "Conditions"; did you mean "Condition"?)");
  CHECK(faults_in(sound + R"(, "NotAction": "a:c")") ==
        "a statement cannot have both Action and NotAction");
  CHECK(faults_in(sound + R"(, "Action": "a:c")") ==
        R"(the key "Action" appears twice in one object)");
  CHECK(faults_in(sound + R"(, "Condition": {"StringEqual": {}})")
            .contains(R"(did you mean "StringEquals")"));
  CHECK(faults_in(sound + R"(, "Condition": {"NullIfExists": {"k": true}})")
            .contains("unknown condition operator"));
  CHECK(faults_in(sound + R"(, "Condition": {"Bool": {"k": true, "K": true}})")
            .contains("with different capitalization"));
  CHECK(faults_in(sound + R"(, "Condition": {"Bool": {"k": {}}})").contains("cannot be an object"));
  CHECK(faults_in(sound + R"(, "Condition": [])").contains("must be an object"));
  CHECK(faults_in(sound + R"(, "Principal": "ec2.amazonaws.com")")
            .contains(R"({"Service": "ec2.amazonaws.com"})"));
}

TEST_CASE("every embedded managed policy reads without a fault") {
  CHECK(catalog::kTables.policies.size() > 1500);
  for (const catalog::ManagedPolicy& managed : catalog::kTables.policies) {
    const TestPolicy read{
        std::string(catalog::managed_policy(managed.name.view())->document.view())};
    REQUIRE_MESSAGE((read.policy.faults.empty() && read.policy.placeholders.empty()),
                    managed.name.view());
  }
}

TEST_CASE("white space does not count towards a policy's size") {
  CHECK(policy_size(*Parsed("{ \"a\": [ 1, \"b\" ],\n \"c\": {} }").root) ==
        std::string_view(R"({"a":[1,"b"],"c":{}})").size());
}

}  // namespace rolecall::test
