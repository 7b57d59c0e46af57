// The `why` command: recognising access-denied messages in logs, and explaining them.

#include "rolecall/import/denials.h"
#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kUser =
    "User: arn:aws:sts::111122223333:assumed-role/scaler/1700000000 is not authorized to perform: ";
constexpr std::string_view kOnNodegroup =
    "eks:DescribeNodegroup on resource: arn:aws:eks:eu-west-1:111122223333:nodegroup/shop/gpu/1a2b";

std::string actions_in(std::string_view text, size_t piece = SIZE_MAX) {
  DenialScanner scanner(LogHints{{"Failed to query", "eks:DescribeNodegroup"}});
  for (; !text.empty(); text.remove_prefix(std::min(piece, text.size())))
    scanner.feed(text.substr(0, piece));
  std::vector<std::string> found;
  for (const Denial& denial : scanner.finish())
    found.push_back(format_text("{} x{}", denial.action, denial.count));
  return joined(found, ", ");
}

Result why(const std::string& message, const std::string& path = ".") {
  return run({"why", path, "--message", message});
}

}  // namespace

TEST_CASE("each shape of denial is recognised") {
  CHECK(actions_in(format_text("AccessDenied: {}ec2:DescribeImages\n\tstatus code: 403", kUser)) ==
        "ec2:DescribeImages x1");
  CHECK(actions_in(
            format_text("UnauthorizedOperation: You are not authorized to perform this operation. "
                        "{}ec2:RunInstances on resource: arn:aws:ec2:r::image/a. Encoded",
                        kUser)) == "ec2:RunInstances x1");
  CHECK(actions_in("operation error Auto Scaling: SetDesiredCapacity, https response error "
                   "StatusCode: 403, api error AccessDenied: ") ==
        "autoscaling:SetDesiredCapacity x1");
  CHECK(actions_in(
            "operation error EC2: DescribeImages, operation error STS: AssumeRoleWithWebIdentity, "
            "api error AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity\"}") ==
        "sts:AssumeRoleWithWebIdentity x1");
  CHECK(actions_in("Failed to query the managed nodegroup a: AccessDeniedException: \n") ==
        "eks:DescribeNodegroup x1");
  CHECK(
      actions_in(
          R"({"Records":[{"errorCode":"Client.UnauthorizedOperation","eventName":"CreateFleet","eventSource":"ec2.amazonaws.com"},{"eventName":"Other"},)"
          R"({"eventSource": "eks.amazonaws.com", "eventName": "ListNodegroups", "x": {"y": 1}, "errorCode": "AccessDenied"}]})") ==
      "ec2:CreateFleet x1, eks:ListNodegroups x1");
}

TEST_CASE("a log gives the same denials however it is cut") {
  std::string log;
  for (int i = 0; i < 4000; ++i)
    log += format_text("{}\nAccessDeniedException: {}{}{}\n",
                       std::string(static_cast<size_t>(i % 97), '.'), kUser, kOnNodegroup, i);
  for (const size_t piece : {size_t{777}, size_t{65536}, SIZE_MAX})
    CHECK(actions_in(log, piece) == "eks:DescribeNodegroup x4000");
}

TEST_CASE("why names the line, the condition and the fix") {
  const Workdir dir;
  put("policy.json", story());
  put("other.json", policy({allow("eks:Describe*")}));
  const Result result = why(format_text(
      "{}\n  {} because no identity-based policy allows the eks:DescribeNodegroup action", kUser,
      kOnNodegroup));
  CHECK(result.status == 1);
  for (const std::string_view part :
       {"policy.json:", "lacks the tag k8s.io/cluster-autoscaler/shop", "--fix"})
    CHECK_MESSAGE(result.out.contains(part), result.out);

  put("groups.yaml", "groups: [{name: gpu, tags: {k8s.io/cluster-autoscaler/shop: shared}}]");
  const Result tagged = run(
      {"why", "policy.json", "--resources", "groups.yaml", "--message",
       format_text(
           "{}autoscaling:SetDesiredCapacity on resource: "
           "arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:1:autoScalingGroupName/gpu",
           kUser)});
  CHECK(tagged.out.contains(
      R"(has "shared" for the tag k8s.io/cluster-autoscaler/shop, where StringEquals tests for "owned")"));
}

TEST_CASE("why says so if the files allow the call, or no denial is found") {
  const Workdir dir;
  put("policy.json", autoscaler("*", kOwned));
  const Result allowed = why(
      format_text("{}{} with an explicit deny in a service control policy", kUser, kOnNodegroup));
  CHECK(allowed.status == 0);
  CHECK(allowed.out.contains("the files allow this call"));
  CHECK(allowed.out.contains("service control policy"));
  CHECK(why(format_text("{}s3:GetObject", kUser)).out.contains("no statement grants it"));
  const Result nothing = why("all is well");
  CHECK(nothing.status == 2);
  CHECK(nothing.err.contains("is not authorized to perform: ACTION"));
}

}  // namespace rolecall::test
