// The checks that need no workload, and the false alarms that they must not raise.

#include "support.h"

namespace rolecall::test {
namespace {

std::string on_resource(std::string_view action, std::string_view arn) {
  return verdict_on(policy({allow(action, arn)}));
}

std::string on_condition(std::string_view op, std::string_view key, std::string_view value) {
  return verdict_on(policy({allow("ec2:StopInstances", "*", when(op, key, value))}));
}

}  // namespace

TEST_CASE("ARNs are checked field by field") {
  for (const std::string_view wrong :
       {"my-queue", "arn:aws-gov:sqs:*:*:q", "arn:asw:sqs:*:*:q", "arn:aws:sqs:eu-west-1a:*:q",
        "arn:aws:sqs:*:1234:q", "arn:aws:SQS:*:*:q", "arn:aws:sqs:q"}) {
    CHECK_MESSAGE(on_resource("sqs:SendMessage", wrong).contains("invalid-arn"), wrong);
  }
  CHECK(on_resource("iam:GetRole", "arn:aws:iam:eu-west-1:111122223333:role/a")
            .contains("error invalid-arn"));
  for (const std::string_view right :
       {"arn:aws:sqs:*", "arn:*:sqs:mx-central-9:*:q", "${QUEUE_ARN}",
        "arn:aws:sqs:*:${aws:PrincipalAccount}:q", "arn:aws:sqs:<region>:ACCOUNT_ID:q",
        "arn:aws-orbit:sqs:*:*:q"}) {
    CHECK_MESSAGE(on_resource("sqs:SendMessage", right).empty(), right);
  }
  CHECK(verdict_on(policy({allow("s3:GetObject", "arn:aws-cn:s3:::a/*"),
                           allow("s3:GetObject", "arn:aws-cn:s3:::b/*"),
                           allow("s3:GetObject", "arn:aws:s3:::c/*")})) ==
        "warning wrong-partition");
}

TEST_CASE("conditions are checked against their keys") {
  CHECK(on_condition("DateLessThan", "aws:CurrentTime", "tomorrow") == "error invalid-condition");
  const std::vector<std::array<std::string_view, 3>> wrong = {
      {"Bool", "aws:SecureTransport", "yes"},
      {"IpAddress", "aws:SourceIp", "203.0.113.0/33"},
      {"StringEquals", "aws:SourceVpce", "vpc-1"},
      {"Bool", "aws:RequestedRegion", "true"},
      {"StringEquals", "aws:SourceIp", "203.0.113.0/24"},
      {"StringEquals", "aws:ResourceTag/", "a"},
      {"StringEquals", "aws:ResourceTag/a", "${aws:username"}};
  for (const auto& [op, key, value] : wrong)
    CHECK_MESSAGE(on_condition(op, key, value).contains("warning invalid-condition"), key);
  CHECK(on_condition("StringEquals", "aws:ResourceTags/team", "a") ==
        "warning unknown-condition-key");
  CHECK(on_condition("BoolIfExists", "aws:MultiFactorAuthPresent", "true") ==
        "warning weak-condition");

  const std::vector<std::array<std::string_view, 3>> right = {
      {"StringEquals", "aws:resourcetag/a/b", "${*}"},
      {"StringEquals", "aws:KeyOfNextYear", "a"},
      {"StringEquals", "aws:SecureTransport", "true"},
      {"DateLessThan", "aws:CurrentTime", "${UNTIL}"},
      {"ForAllValues:StringEquals", "aws:RequestedRegion", "eu-west-1"}};
  for (const auto& [op, key, value] : right)
    CHECK_MESSAGE(on_condition(op, key, value).empty(), key);
}

TEST_CASE("a Deny is no grant, and an empty Sid is no fault") {
  CHECK(verdict_on(
            replace_all(policy({deny("*"), deny("iam:*")}), "\"Effect\"", R"("Sid": "", "Effect")"),
            "", true)
            .empty());
}

TEST_CASE("policies are found in the AWS CLI's output, encoded or not") {
  const std::string broken = replace_all(story(), "\n", "");
  std::string encoded;
  for (const char c : broken)
    encoded += is_alphanumeric(c) ? std::string(1, c) : format_text("%{:02X}", c);
  const std::string expected = verdict_on(story());
  CHECK(verdict_on(format_text(R"({{"PolicyVersion": {{"Document": {}, "VersionId": "v1"}}}})",
                               broken)) == expected);
  CHECK(verdict_on(format_text(R"({{"RoleName": "a", "PolicyName": "b", "PolicyDocument": "{}"}})",
                               encoded)) == expected);
  CHECK(verdict_on(format_text(R"({{"Role": {{"RoleName": "a", "AssumeRolePolicyDocument": {}}}}})",
                               trusting(R"("AWS": "*")"))) == "error trusts-everyone");
}

}  // namespace rolecall::test
