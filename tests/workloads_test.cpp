// Nodes, the VPC CNI, Karpenter, EBS CSI and users' own profiles.

#include "rolecall/catalog/catalog.h"
#include "rolecall/syntax/builtin.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/registry.h"
#include "support.h"

namespace rolecall::test {
namespace {

std::string generated(std::string_view args) {
  const Result result = run_line(format_text("generate --cluster shop --workload {}", args));
  REQUIRE(result.status == 0);
  return result.out;
}

std::string managed(std::string_view name) {
  return std::string(catalog::managed_policy(name)->document.view());
}

std::string node_class(std::string_view spec) {
  return format_text(
      "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {{name: default}}\nspec: "
      "{}\n",
      spec);
}

constexpr std::string_view kNode =
    "ec2:DescribeInstances ec2:DescribeInstanceTypes eks-auth:AssumeRoleForPodIdentity "
    "ecr:GetAuthorizationToken ecr:BatchGetImage ecr:GetDownloadUrlForLayer ";

}  // namespace

TEST_CASE("of AWS's managed policies, only the workloads' own are recognised") {
  std::vector<std::string> found;
  for (const catalog::ManagedPolicy& entry : catalog::kTables.policies) {
    const TestPolicy read(std::string(entry.document.view()));
    for (const Profile* profile : recognise({&read.policy}, {})) {
      const std::string_view name = entry.name.view();
      const std::string_view word =
          profile->name == "node" ? "WorkerNode" : after_last(profile->name, '-');
      CHECK_MESSAGE(icontains(name, word), name);
      found.emplace_back(name);
    }
  }
  CHECK(found.size() >= 8);
}

TEST_CASE("AWS's own policies for the workloads pass") {
  for (const std::string_view name :
       {"AmazonEKS_CNI_Policy", "AmazonEKSWorkerNodePolicy", "AmazonEKSWorkerNodeMinimalPolicy",
        "AmazonEBSCSIDriverPolicy", "AmazonEBSCSIDriverPolicyV2",
        "AmazonEBSCSIDriverEKSClusterScopedPolicy"}) {
    CHECK_MESSAGE(verdict_on(managed(name)).empty(), name);
  }
}

TEST_CASE("every action in the table of dangers is real") {
  REQUIRE(builtin_document("dangers.yaml").items().size() <=
          64);  // they are told apart by one bit each
  for (const Value& danger : builtin_document("dangers.yaml").items()) {
    for (const Value& step : danger["steps"].as_list()) {
      for (const Value& action : step["action"].as_list())
        CHECK_MESSAGE(catalog::find_action(action.text) != nullptr, action.text);
    }
  }
}

TEST_CASE("Karpenter's tags differ by era") {
  const std::vector<std::string> eras = {"0.31", "0.37", "1.6"};
  for (const std::string& written : eras) {
    std::string text = generated("karpenter --workload-version " + written);
    const std::string_view marker =
        written == "1.6" ? "eks:eks-cluster-name" : "karpenter.sh/managed-by";
    text = replace_all(text, R"(RequestTag/kubernetes.io/cluster/shop": "owned")",
                       format_text(R"(RequestTag/{}": "shop")", marker));
    for (const std::string& running : eras) {
      CHECK_MESSAGE(verdict_on(text, "--workload-version " + running).contains("condition-fails") ==
                        (written != running),
                    written, " on ", running);
    }
  }
}

TEST_CASE("a launch needs every one of its resources") {
  const std::string sound = generated("karpenter");
  const Workdir dir;
  put("policy.json", replace_all(sound, "*::image/", "*:111122223333:image/"));
  CHECK(said_by("resource-never-matches").contains("image"));
  put("policy.json", replace_all(sound, ":network-interface/", ":volume/"));
  CHECK(said_by("call-not-granted").contains("ec2:RunInstances on the new network interface"));
  put("policy.json", replace_all(sound, R"(RequestTag/karpenter.sh/nodepool": "*")",
                                 R"(RequestTag/karpenter.sh/nodepool": "?*")"));
  CHECK(verdict().contains("condition-fails"));
  CHECK(verdict("--feature no-dry-run").empty());
  put("policy.json", replace_all(sound, "karpenter/*/shop/*/shop_*", "shop_*"));
  CHECK(verdict().contains("resource-never-matches"));
  CHECK(verdict("--workload-version 1.6").empty());
}

TEST_CASE("an EC2NodeClass tells the role that Karpenter passes, and its custom tags") {
  const Workdir dir;
  put("policy.json", generated("karpenter"));
  put("class.yaml", node_class("{role: KarpenterNodeRole-shop}"));
  CHECK(verdict().empty());
  put("class.yaml", node_class("{role: workers}"));
  for (const std::string_view args : {"", "policy.json", "class.yaml"})
    CHECK(verdict(args) == "error resource-never-matches");

  put("policy.json", replace_all(generated("karpenter"), "Tag/kubernetes.io/cluster/shop",
                                 "Tag/karpenter.sh/discovery"));
  put("class.yaml", node_class("{role: KarpenterNodeRole-shop}"));
  CHECK(verdict().contains("condition-fails"));
  put("class.yaml",
      node_class("{role: KarpenterNodeRole-shop, tags: {karpenter.sh/discovery: owned}}"));
  CHECK_FALSE(verdict().contains("condition-fails"));
}

TEST_CASE("a read of data is not freed without asking") {
  const Workdir dir;
  const std::string blocked =
      replace_all(generated("karpenter"), "*::parameter", "*:111122223333:parameter");
  put("policy.json", blocked);
  CHECK(run_line("split policy.json")
            .err.contains("still blocked, as it reads stored data: ssm:GetParameter"));
  CHECK(run_line("check --fix").out.contains("not applied"));
  CHECK(get("policy.json") == blocked);
}

TEST_CASE("a node's needs follow its kind") {
  const Workdir dir;
  put("policy.json",
      policy({allow("ecr:GetAuthorizationToken ecr:BatchGetImage ecr:GetDownloadUrlForLayer")}));
  CHECK(said_by("call-not-granted", "--workload node").contains("ec2:DescribeInstances"));
  put("trust.json", trusting(R"("Service": "eks-fargate-pods.amazonaws.com")"));
  CHECK(verdict("--workload node").empty());
  put("trust.json", trusting(R"("Service": "ssm.amazonaws.com")"));
  CHECK(said_by("call-not-granted", "--workload node").contains("eks:DescribeCluster"));
  put("trust.json", trusting(R"("Service": "eks.amazonaws.com")"));
  CHECK(verdict("--workload node").contains("error trust-names-another"));
}

TEST_CASE("add-on images lie in AWS's accounts") {
  const auto pulling = [](std::string_view account) {
    return policy({allow(before(kNode, "ecr:Batch")),
                   allow("ecr:BatchGetImage ecr:GetDownloadUrlForLayer",
                         format_text("arn:aws:ecr:*:{}:repository/*", account))});
  };
  CHECK(verdict_on(pulling("111122223333")) == "warning resource-never-matches");
  CHECK(verdict_on(pulling("800184023465")).empty());
}

TEST_CASE("the CNI's needs follow its IP family and release") {
  CHECK(verdict_on(managed("AmazonEKS_CNI_Policy"), "--feature ipv6") ==
        "warning call-not-granted");
  const std::string old =
      replace_all(managed("AmazonEKS_CNI_Policy"), "ec2:DescribeSubnets", "ec2:DescribeTags");
  CHECK(verdict_on(old) == "warning call-not-granted");
  CHECK(verdict_on(old, "--workload-version 1.17").empty());
}

TEST_CASE("a danger is judged by what is really allowed") {
  const auto with = [](const std::string& one, const std::string& two = allow("ec2:DescribeVpcs")) {
    return verdict_on(policy({allow(kNode), one, two}));
  };
  CHECK(with(allow("iam:Put*")) == "error privilege-escalation");
  CHECK(with(allow("*")) == "error privilege-escalation");
  CHECK(with(allow("iam:PutRolePolicy", "arn:aws:iam::111122223333:role/*",
                   when("StringEquals", "aws:PrincipalAccount", "111122223333"))) ==
        "error privilege-escalation");
  CHECK(with(allow("iam:PutRolePolicy"), deny("iam:*")).empty());
  CHECK(with(allow("iam:PutRolePolicy", "arn:aws:iam::111122223333:role/app-*")).empty());
  CHECK(with(allow("iam:AttachRolePolicy", "*",
                   when("ArnEquals", "iam:PolicyARN", "arn:aws:iam::aws:policy/ReadOnlyAccess")))
            .empty());
  CHECK(with(allow("iam:PassRole")) == "warning passes-any-role");
  CHECK(with(allow("iam:PassRole ec2:CreateFleet")) == "error passes-any-role");
  CHECK(with(allow("iam:PassRole", "arn:aws:iam::*:role/${NODE_ROLE}"), allow("ec2:CreateFleet"))
            .empty());
  CHECK(with(allow("eks:CreateAccessEntry", "arn:aws:eks:*:*:cluster/shop"),
             allow("eks:AssociateAccessPolicy", "arn:aws:eks:*:*:access-entry/shop/*")) ==
        "error privilege-escalation, warning dangerous-grant");
  CHECK(with(allow("s3:GetObject", "arn:aws:s3:::*/*")) == "warning dangerous-grant");
  CHECK(with(allow("s3:GetObject", "arn:aws:s3:::config/*")).empty());
  CHECK(verdict_on(policy({allow("*")})).empty());
}

TEST_CASE("a tag write defeats a condition unless it is tied down") {
  const std::string sound = generated("karpenter");
  const auto adding = [&](const std::string& statement) {
    return verdict_on(replace_all(sound, "\"Statement\": [", "\"Statement\": [" + statement + ","));
  };
  CHECK(adding(allow("ec2:CreateTags")) == "warning tag-condition-defeated");
  CHECK(adding(allow("ec2:CreateTags", "*",
                     when("StringEquals", "aws:RequestTag/kubernetes.io/cluster/shop", "owned"))) ==
        "warning tag-condition-defeated");
  CHECK(
      adding(allow("ec2:CreateTags", "*", when("StringEquals", "ec2:CreateAction", "RunInstances")))
          .empty());
  CHECK(
      adding(allow("ec2:CreateTags", "*", when("ForAllValues:StringEquals", "aws:TagKeys", "Name")))
          .empty());
}

TEST_CASE("a user's profile lists calls that must be allowed and denied") {
  const Workdir dir;
  put("backup.yaml",
      "name: backup\ncalls:\n  - {action: s3:PutObject, on: 'arn:aws:s3:::vault/{key}'}\ndenied:\n "
      " - {action: s3:DeleteObject, on: 'arn:aws:s3:::vault/{key}'}\n");
  put(".rolecall.yaml", "workload: backup.yaml\n");
  put("policy.json", policy({allow("s3:PutObject", "arn:aws:s3:::vault/*")}));
  CHECK(verdict().empty());
  put("extra.json", policy({allow("s3:Delete*", "arn:aws:s3:::vault/old/*")}));
  CHECK(verdict() == "error forbidden-call");
  put("extra.json", "{}");
  put("policy.json", policy({allow("s3:GetObject")}));
  CHECK(verdict().contains("call-not-granted"));

  put("broken.yaml", "name: broken\ncalls:\n  - action: s3:PutObjcet\n");
  const Result result = run_line("check --workload broken.yaml");
  CHECK(result.status == 2);
  CHECK(result.err.contains("broken.yaml:3"));
}

TEST_CASE("a profile of one's own is not the built-in one of the same name") {
  const Workdir dir;
  put("team.yaml", "name: node\ncalls: [{action: ec2:DescribeVpcs}]\n");
  put("main.tf", R"(resource "aws_eks_cluster" "c" { name = "shop" }
resource "aws_iam_role" "n" {
  name                = "nodes"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy", "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
}
)");
  CHECK(verdict("--workload ./team.yaml main.tf") == verdict("main.tf"));
}

TEST_CASE("a role's own call to assume another needs no trust policy, and heeds the boundary") {
  const Workdir dir;
  put("hop.yaml",
      "name: hop\ncalls: [{action: sts:AssumeRole, on: 'arn:aws:iam::111122223333:role/b'}]");
  put("a.json", policy({allow("sts:AssumeRole", "arn:aws:iam::111122223333:role/b")}));
  put("limit.json", policy({allow("s3:GetObject")}));
  CHECK(verdict("--workload hop.yaml a.json").empty());
  CHECK(verdict("--workload hop.yaml --boundary limit.json a.json") == "error call-blocked");
  const std::string call =
      "simulate a.json --action sts:AssumeRole --resource arn:aws:iam::111122223333:role/b";
  CHECK(run_line(call).status == 0);
  CHECK(run_line(call + " --boundary limit.json").status == 1);
}

}  // namespace rolecall::test
