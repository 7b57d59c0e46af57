// Generated policies, against the requests that each workload's source makes.

#include "support.h"

namespace rolecall::test {
namespace {

Result generate_for(std::string_view workload) {
  const Result result = run_line(format_text("generate --cluster shop --workload {}", workload));
  REQUIRE(result.status == 0);
  return result;
}

/// `details` are further arguments of `simulate`.
bool admits(const std::string& document, std::string_view action, std::string_view arn,
            std::string_view details = "") {
  const Workdir dir;
  put("policy.json", document);
  const Result result = run_line(
      trim(format_text("simulate policy.json --action {} --resource {} {}", action, arn, details)));
  REQUIRE(result.status < 2);
  return result.status == 0;
}

constexpr std::string_view kRootProfile = "arn:aws:iam::111122223333:instance-profile/shop_123";
constexpr std::string_view kPathProfile =
    "arn:aws:iam::111122223333:instance-profile/karpenter/eu-west-1/shop/a1b2/shop_456";

}  // namespace

TEST_CASE("Karpenter reads instance profiles by a name without a path") {
  const std::string document = generate_for("karpenter").out;
  CHECK(admits(document, "iam:GetInstanceProfile", kRootProfile));
  CHECK(admits(document, "iam:GetInstanceProfile", kPathProfile));
  CHECK_FALSE(
      admits(document, "iam:GetInstanceProfile", replace_all(kRootProfile, "shop", "depot")));

  const std::string path_only =
      replace_all(document, "instance-profile/shop_*", "instance-profile/karpenter/*");
  CHECK(verdict_on(path_only) == "warning resource-never-matches");
  CHECK(verdict_on(replace_all(document, "instance-profile/shop_*", "instance-profile/*")).empty());
}

TEST_CASE("a profile that does not exist has no tag for a read to test") {
  const std::string document = replace_all(
      generate_for("karpenter --workload-version 1.6").out,
      R"("Action": "iam:GetInstanceProfile",)",
      format_text(R"("Action": "iam:GetInstanceProfile", "Condition": {{{}}},)",
                  when("StringEquals", "aws:ResourceTag/kubernetes.io/cluster/shop", "owned")));
  CHECK(verdict_on(document, "--workload-version 1.6") == "warning tag-not-on-resource");
}

TEST_CASE("from 1.7, deleting a node class reads a profile though Karpenter makes none") {
  const auto reads = [](std::string_view args) {
    return admits(
        generate_for(format_text("karpenter --feature no-instance-profiles {}", args)).out,
        "iam:GetInstanceProfile", kRootProfile);
  };
  CHECK(reads("--workload-version 1.7"));
  CHECK_FALSE(reads("--workload-version 1.6"));
  CHECK_FALSE(reads("--feature no-profile-clean-up"));
}

TEST_CASE("an upgraded Karpenter may delete its old profiles, which a new one need not") {
  const std::string document = generate_for("karpenter").out;
  const std::string tags =
      "--tag kubernetes.io/cluster/shop=owned --tag karpenter.k8s.aws/ec2nodeclass=default";
  for (const std::string_view action :
       {"iam:RemoveRoleFromInstanceProfile", "iam:DeleteInstanceProfile"}) {
    INFO(action);
    CHECK(admits(document, action, kRootProfile, tags));
    CHECK(admits(document, action, kPathProfile, tags));
    CHECK_FALSE(admits(document, action, replace_all(kRootProfile, "shop", "workshop"),
                       replace_all(tags, "shop", "workshop")));
  }
  CHECK(verdict_on(replace_all(document, "/*shop_*", "/karpenter/eu-west-1/shop/*")).empty());
  CHECK(verdict_on(replace_all(document, "/*shop_*", "/shop_*")) ==
        "warning resource-never-matches");
}

TEST_CASE("a tag that is not set by default is required only on request") {
  struct Case {
    std::string_view workload, action, resource, usual, cluster;
  };
  for (const auto& [workload, action, resource, usual, cluster] : std::vector<Case>{
           {"ebs-csi", "ec2:CreateVolume", "volume/*",
            "--context aws:RequestTag/ebs.csi.aws.com/cluster=true "
            "--context aws:RequestTag/CSIVolumeName=pvc-1",
            "--context aws:RequestTag/kubernetes.io/cluster/shop=owned"},
           {"ebs-csi", "ec2:AttachVolume", "volume/vol-1", "--tag ebs.csi.aws.com/cluster=true",
            "--tag kubernetes.io/cluster/shop=owned"},
           {"vpc-cni", "ec2:AssignPrivateIpAddresses", "network-interface/eni-1",
            "--tag node.k8s.amazonaws.com/instance_id=i-1",
            "--tag cluster.k8s.amazonaws.com/name=shop"},
           {"vpc-cni --feature ipv6", "ec2:AssignIpv6Addresses", "network-interface/eni-1",
            "--tag node.k8s.amazonaws.com/instance_id=i-1",
            "--tag cluster.k8s.amazonaws.com/name=shop"}}) {
    INFO(action);
    const std::string arn = format_text("arn:aws:ec2:eu-west-1:111122223333:{}", resource);
    const Result plain = generate_for(workload);
    CHECK(admits(plain.out, action, arn, usual));
    CHECK_FALSE(admits(plain.out, action, arn));
    CHECK(plain.err.contains("with --feature cluster-tag"));

    const Result fenced = generate_for(format_text("{} --feature cluster-tag", workload));
    CHECK_FALSE(admits(fenced.out, action, arn, usual));
    CHECK(admits(fenced.out, action, arn, format_text("{} {}", usual, cluster)));
    CHECK(verdict_on(fenced.out).empty());
    CHECK_FALSE(verdict_on(fenced.out, "", true).contains("reaches-other-cluster"));
  }
}

TEST_CASE("the EBS CSI driver may make the dry run that tells it the IOPS limits") {
  const std::string document = generate_for("ebs-csi").out;
  const std::string_view volume = "arn:aws:ec2:eu-west-1:111122223333:volume/*";
  const std::string tag = "--context aws:RequestTag/CSIVolumeName=IopsLimitDryRun";
  CHECK(admits(document, "ec2:CreateVolume", volume, tag));
  CHECK(
      admits(document, "ec2:CreateTags", volume, tag + " --context ec2:CreateAction=CreateVolume"));
  CHECK_FALSE(admits(document, "ec2:CreateTags", volume, tag));
}

TEST_CASE("a hybrid node lists access entries, unless it skips that check") {
  const auto lists = [](std::string_view args) {
    return admits(generate_for(format_text("node --feature {}", args)).out, "eks:ListAccessEntries",
                  "arn:aws:eks:eu-west-1:111122223333:cluster/shop");
  };
  CHECK(lists("hybrid"));
  CHECK_FALSE(lists("hybrid --feature no-init-validation"));
  CHECK_FALSE(lists("managed"));
}

}  // namespace rolecall::test
