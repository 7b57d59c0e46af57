// cluster-autoscaler's policies: which calls they deny, and whether they confine it to one cluster.

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kGroups =
    "arn:aws:autoscaling:*:*:autoScalingGroup:*:autoScalingGroupName/";

std::string group_named(std::string_view name) { return format_text("{}{}", kGroups, name); }

std::string reads_without(std::initializer_list<std::string_view> left_out) {
  std::string reads = all_reads();
  for (const std::string_view action : left_out) reads = replace_all(reads, action, "");
  return reads;
}

std::string tagged(std::string_view key, std::string_view value = "owned") {
  return when("StringEquals", format_text("aws:ResourceTag/{}", key), value);
}

}  // namespace

TEST_CASE("the story: three reads are denied under the writes' tag condition") {
  const Workdir dir;
  put("policy.json", story());
  CHECK(verdict() ==
        "warning condition-never-passes, warning mixed-read-write, warning tag-not-on-resource");
  CHECK(said_by("tag-not-on-resource")
            .contains("eks:DescribeNodegroup: the node group lacks the tag "
                      "k8s.io/cluster-autoscaler/shop"));
  CHECK(said_by("condition-never-passes")
            .contains("ec2:DescribeImages and ec2:GetInstanceTypesFromInstanceRequirements"));
  CHECK(verdict("--provisioner cdk-blueprints") ==
        "warning condition-never-passes, warning mixed-read-write");
  CHECK(verdict("--feature attribute-based-selection").contains("error condition-never-passes"));
  CHECK(verdict_on(autoscaler("*", kOwned), "", true).empty());
}

TEST_CASE("the policies that upstream documents") {
  const std::string second_block =
      format_text("{}{}eks:DescribeNodegroup", kScaling, kAttributeReads);
  const std::string wide = "warning mixed-read-write, warning reaches-other-cluster";
  SUBCASE("full, from 1.30") {
    CHECK(verdict_on(autoscaler("*")) == "warning reaches-other-cluster");
  }
  SUBCASE("full, 1.24 to 1.29, as it is and restricted as it advises") {
    CHECK(verdict_on(policy({allow(kBasicReads), allow(second_block)})) == wide);
    CHECK(verdict_on(policy({allow(kBasicReads), allow(second_block, group_named("shop-*"))})) ==
          "error resource-never-matches, warning mixed-read-write");
    const std::string older = policy(
        {allow(replace_all(kBasicReads, "as:DescribeScalingActivities", "")), allow(second_block)});
    CHECK(verdict_on(older) == "warning call-not-granted, " + wide);
  }
  SUBCASE("1.19 to 1.23") {
    const Workdir dir;
    put("policy.json",
        policy({allow(format_text("as:DescribeAutoScalingGroups as:DescribeAutoScalingInstances "
                                  "as:DescribeLaunchConfigurations {}",
                                  kScaling))}));
    CHECK(verdict() == "warning call-not-granted, " + wide);
    const std::string missing = said_by("call-not-granted", "--workload-version 1.22");
    CHECK(missing.contains("autoscaling:DescribeTags and ec2:DescribeLaunchTemplateVersions"));
    CHECK_FALSE(missing.contains("eks:DescribeNodegroup"));
  }
  SUBCASE("minimal, with a group's ARN on every action") {
    const Workdir dir;
    put("policy.json", policy({allow(all_reads().append(kScaling), group_named("${MyASG}"))}));
    CHECK(verdict() == "error resource-never-matches, warning mixed-read-write");
    CHECK(run_line("check").out.contains("Failed to create AWS Manager"));
  }
  SUBCASE("the OIDC guide, and CDK Blueprints") {
    for (const std::string_view lacking :
         {"eks:DescribeNodegroup", "as:DescribeScalingActivities"}) {
      const Workdir dir;
      put("policy.json",
          policy({allow(reads_without({lacking, kAttributeReads}).append(kScaling))}));
      CHECK(verdict("", true) == "note call-not-granted, warning call-not-granted, " + wide);
      CHECK(said_by("call-not-granted").contains(after(lacking, ":")));
    }
  }
}

TEST_CASE("the policies that other projects ship") {
  const std::string module_scope =
      when("StringEquals", "autoscaling:ResourceTag/kubernetes.io/cluster/shop", "owned");
  SUBCASE("terraform-aws-iam and terraform-aws-eks-pod-identity") {
    CHECK(verdict_on(autoscaler("*", module_scope), "", true).empty());
    CHECK(verdict_on(policy({allow(all_reads())}), "--workload cluster-autoscaler") ==
          "warning call-not-granted");
    CHECK(verdict_on(policy(
              {allow(all_reads()), allow(format_text("{}as:UpdateAutoScalingGroup", kScaling), "*",
                                         module_scope)})) == "warning unneeded-write");
  }
  SUBCASE("eksctl") {
    CHECK(verdict_on(policy({allow(all_reads().append(kScaling))})) ==
          "warning mixed-read-write, warning reaches-other-cluster");
  }
  SUBCASE("kOps") {
    CHECK(verdict_on(policy({allow(reads_without({"eks:DescribeNodegroup"})),
                             allow(kScaling, "*", tagged("KubernetesCluster", "a.example.com"))}),
                     "", true)
              .empty());
  }
  SUBCASE("the EKS best practices guide") {
    const std::string both = autoscaler(
        "*", replace_all(kOwned, "}",
                         R"(, "aws:ResourceTag/k8s.io/cluster-autoscaler/enabled": "true"})"));
    CHECK(verdict_on(both, "", true).empty());
    CHECK(verdict_on(both, "--provisioner terraform-aws-eks-self-managed") ==
          "warning tag-not-on-resource");
  }
  SUBCASE("terraform-aws-eks-blueprints 4.32") {
    const std::string reads =
        reads_without({"as:DescribeScalingActivities", "eks:DescribeNodegroup", kAttributeReads});
    const std::string location = replace_all(kOwned, "aws:", "autoscaling:");
    CHECK(verdict_on(policy(
              {allow(reads), allow(kScaling, "*", location),
               allow("eks:DescribeNodegroup", "arn:aws:eks:*:*:nodegroup/shop/*", location)})) ==
          "error condition-never-passes, warning call-not-granted");
  }
}

TEST_CASE("scoping that does not tell clusters apart") {
  for (const std::string& text :
       {autoscaler("*", tagged("k8s.io/cluster-autoscaler/enabled", "true")),
        autoscaler(group_named("eks-*")), autoscaler(group_named("eksctl-*")),
        autoscaler("arn:aws:autoscaling:eu-west-1:111122223333:*"),
        autoscaler("*", when("StringEquals", "aws:RequestedRegion", "eu-west-1")),
        autoscaler("*", when("StringEquals", "aws:SourceVpc", "vpc-1a2b3c4d")),
        autoscaler("*", when("StringLike", "aws:ResourceTag/eks:cluster-name", "*")),
        autoscaler("*", replace_all(kOwned, "Equals", "EqualsIfExists"))}) {
    CHECK_MESSAGE(verdict_on(text) == "warning reaches-other-cluster", text);
  }
}

TEST_CASE("every sound way to scope is quiet") {
  for (const std::string& text :
       {autoscaler(group_named("shop-*")), autoscaler(group_named("eks-gpu-*")),
        autoscaler("*", tagged("team", "shop")),
        autoscaler("*", tagged("eks:cluster-name", "${aws:PrincipalTag/eks-cluster-name}")),
        autoscaler("*", tagged("team", "${aws:PrincipalTag/team}")),
        autoscaler("*", when("StringLike", "aws:ResourceTag/eks:cluster-name", "shop-*")),
        autoscaler("*",
                   when("Null", "autoscaling:resourcetag/K8S.io/cluster-autoscaler/shop", "false")),
        autoscaler("*", when("StringEquals", "aws:ResourceTag/eks:nodegroup-name", "gpu")),
        policy({allow(all_reads()), allow(kScaling, "*", kOwned),
                allow(kScaling, "*", tagged("kubernetes.io/cluster/blog"))}),
        policy({allow(all_reads()), allow(kScaling),
                deny(kScaling, "*", replace_all(kOwned, "Equals", "NotEquals"))}),
        policy({allow(all_reads()), allow(kScaling),
                deny(kScaling, "*", when("StringNotEquals", "aws:ResourceTag/team", "shop"))})}) {
    CHECK_MESSAGE(verdict_on(text, "", true).empty(), text);
  }
}

TEST_CASE("a placeholder changes no verdict that holds whatever it is") {
  for (const char* name : {"${CLUSTER}", "<my-cluster>", "{{ .Name }}"}) {
    CHECK(verdict_on(replace_all(autoscaler("*", kOwned), "shop", name), "", true) ==
          "note unfilled-placeholder");
    CHECK(verdict_on(replace_all(story(), "shop", name)) == verdict_on(story()));
  }
  CHECK(verdict_on(autoscaler("${GROUP_ARN}"), "", true) ==
        "note call-undecided, note unfilled-placeholder");
}

TEST_CASE("what a policy asks for is not taken to exist when it cannot") {
  CHECK(verdict_on(autoscaler("*", kOwned), "--cluster blog") == "warning tag-not-on-resource");
  CHECK(verdict_on(autoscaler("*", tagged("k8s.io/cluster-autoscaler/shop", "true"))) ==
        "warning tag-not-on-resource");
  CHECK(verdict_on(autoscaler("*", tagged("k8s.io/cluster-autoscaler/*"))) ==
        "warning tag-not-on-resource");
  CHECK(verdict_on(autoscaler("*", tagged("team", "*"))) == "warning tag-not-on-resource");
  CHECK(verdict_on(autoscaler("*", replace_all(kOwned, "aws:", "ec2:"))) ==
        "error condition-never-passes");
  CHECK(verdict_on(autoscaler(group_named("shop-*")), "--partition aws-cn") ==
        "error wrong-partition, warning resource-never-matches");
}

TEST_CASE("described resources decide, and make a denial certain") {
  const Workdir dir;
  put("policy.json", autoscaler("*", kOwned));
  const auto with = [](std::string_view text) {
    put("real.yaml", text);
    return verdict("--resources real.yaml");
  };
  const std::string own = "groups:\n  - {name: a, tags: {k8s.io/cluster-autoscaler/shop: owned}}\n";
  CHECK(with(own).empty());
  CHECK(with(own + "  - {name: web, tags: {team: web}}\n  - {name: b, tags: "
                   "{kubernetes.io/cluster/blog: owned}}")
            .empty());
  CHECK(with(own + "  - {name: b, tags: {kubernetes.io/cluster/shop: owned}}") ==
        "error tag-not-on-resource");
  CHECK(with("groups: [{name: a, tags: {k8s.io/cluster-autoscaler/shopp: owned}}]") ==
        "error tag-not-on-resource");
  CHECK(
      with(
          R"({"ResourceTagMappingList": [{"ResourceARN": "arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:1:autoScalingGroupName/a",
                 "Tags": [{"Key": "k8s.io/cluster-autoscaler/shop", "Value": "shared"}]}]})") ==
      "error tag-not-on-resource");

  put("policy.json",
      policy({allow(reads_without({"eks:DescribeNodegroup", "as:DescribeLaunchConfigurations"})),
              allow(kScaling, "*", kOwned)}));
  CHECK(with(own).empty());  // no managed node group, so no such call
  CHECK(
      with(R"({"AutoScalingGroups": [{"AutoScalingGroupName": "a", "LaunchConfigurationName": "old",
                 "Tags": [{"Key": "k8s.io/cluster-autoscaler/shop", "Value": "owned"}]}]})") ==
      "warning call-not-granted");
}

TEST_CASE("a boundary or an SCP is named when it cancels a call") {
  const Workdir dir;
  put("policy.json", autoscaler("*", kOwned));
  put("limit.json", policy({deny("as:Set*")}));
  CHECK(verdict("--scp limit.json") == "error call-blocked");
  CHECK(said_by("call-blocked", "--scp limit.json")
            .contains("a Deny in the service control policy limit.json"));
  put("limit.json", policy({allow("as:* ec2:*")}));
  CHECK(said_by("call-blocked", "--boundary limit.json")
            .contains("the permissions boundary limit.json does not allow it"));
  put("limit.json",
      policy({deny("*", "*", when("StringNotEquals", "aws:RequestedRegion", "eu-west-1"))}));
  CHECK(verdict("--scp limit.json", true).empty());
  CHECK(verdict("--scp limit.json --region us-east-1") ==
        "warning call-blocked, warning call-blocked");
}

TEST_CASE("a role's other parts fill a gap; rivals and broad policies do not") {
  const Workdir dir;
  put("ca-write.json", policy({allow(kScaling, "*", kOwned)}));
  put("complete.json", autoscaler("*", kOwned));
  put("viewer.json",
      policy({allow("as:Describe* ec2:Describe* eks:Describe* s3:Get* s3:List* rds:Describe*")}));
  put("power.json", policy({allow("as:* ec2:* eks:*")}));
  CHECK(verdict("ca-write.json") == "warning call-not-granted");

  put("ca-read.json", policy({allow(all_reads())}));
  CHECK(verdict("ca-write.json", true).empty());
  CHECK(verdict("ca-read.json", true).empty());
  put("prod-write.json", replace_all(get("ca-write.json"), "shop", "prod"));
  CHECK(verdict("prod-write.json") == "warning call-not-granted");

  put("ca-read.json", policy({allow(reads_without({"eks:DescribeNodegroup"}))}));
  for (const char* named : {"ca-write.json", "ca-read.json", "ca-read.json ca-write.json"}) {
    CHECK(verdict(named) == "warning call-not-granted");
  }
}

TEST_CASE("other scalers are not taken for cluster-autoscaler") {
  CHECK(verdict_on(policy({allow(format_text("{}as:CreateAutoScalingGroup", kScaling))})).empty());
  CHECK(verdict_on(policy({allow("as:*")})).empty());
}

}  // namespace rolecall::test
