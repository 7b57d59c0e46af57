// What else in a repository changes the verdict on a role.

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kEksctlHead =
    "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop, region: "
    "eu-west-1}\n";

std::string irsa_trust() {
  return trusting(
      R"("Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/A")",
      "sts:AssumeRoleWithWebIdentity",
      when("StringEquals", "oidc.eks.eu-west-1.amazonaws.com/id/A:sub",
           "system:serviceaccount:kube-system:scaler"));
}

/// The role `r` in Terraform.
std::string role_of(const std::string& trust, const std::string& document,
                    std::string_view more = "") {
  return format_text(R"(resource "aws_iam_role" "r" {{
  assume_role_policy = jsonencode({})
  {}
}}
resource "aws_iam_role_policy" "p" {{
  role   = aws_iam_role.r.name
  policy = jsonencode({})
}}
)",
                     trust, more, document);
}

std::string node_role_with(const std::string& document, std::string_view managed) {
  return role_of(trusting(R"("Service": "ec2.amazonaws.com")"), document,
                 format_text(R"(managed_policy_arns = ["arn:aws:iam::aws:policy/{}"])", managed));
}

}  // namespace

TEST_CASE("a change to what cannot be read is never called equal") {
  const auto eksctl = [](std::string_view switches) {
    return format_text("{}nodeGroups: [{{name: a, iam: {{withAddonPolicies: {{{}}}}}}}]\n",
                       kEksctlHead, switches);
  };
  CHECK(diff_of("c.yaml", eksctl(""), eksctl("externalDNS: true")) == "unknown");
  CHECK(diff_of("c.yaml", eksctl(""), eksctl("externalDNS: false")) == "equal");
  CHECK(diff_of("c.yaml", eksctl("efs: true"), eksctl("efs: true, autoScaler: true")) == "wider");

  const auto call = [](std::string_view source, std::string_view input) {
    return format_text("module \"m\" {{\nsource = \"{}\"\n{}\n}}\n", source, input);
  };
  const std::string_view known = "terraform-aws-modules/eks-pod-identity/aws";
  for (const auto& [source, input] :
       {std::pair(known, "attach_external_dns_policy = true"),
        std::pair(known, "attach_aws_ebs_csi_policy = true"),
        std::pair(std::string_view("acme/role/aws"), "admin = true")}) {
    INFO(input);
    CHECK(diff_of("main.tf", call(source, ""), call(source, input)) == "unknown");
    CHECK(diff_of("main.tf", call(source, input), call(source, input)) == "equal");
  }
  CHECK(diff_of("main.tf", call(known, ""), call(known, "description = \"a\"")) == "equal");
}

TEST_CASE("a Helm release names the service account, and Karpenter's release") {
  const Workdir dir;
  const std::string role = role_of(irsa_trust(), autoscaler("*", kOwned));
  for (const std::string_view name : {"scaler", "other"}) {
    const std::string by_set = format_text(R"(set = [
      {{ name = "sa.name", value = "{}" }},
      {{ name = "sa.annotations.eks\\.amazonaws\\.com/role-arn", value = aws_iam_role.r.arn }}])",
                                           name);
    const std::string by_values = format_text(R"(values = [yamlencode({{ sa = {{ name = "{}",
      annotations = {{ "eks.amazonaws.com/role-arn" = aws_iam_role.r.arn }} }} }})])",
                                              name);
    for (const std::string& values : {by_set, by_values}) {
      put("main.tf",
          format_text("{}resource \"helm_release\" \"h\" {{\nnamespace = \"kube-system\"\n{}\n}}\n",
                      role, values));
      CHECK(verdict() == (name == "other" ? "error trust-names-another" : ""));
    }
  }

  const std::string old =
      run_line("generate --workload karpenter --cluster shop --workload-version 1.6").out;
  put("policy.json", old);
  put("main.tf", "resource \"aws_iam_policy\" \"p\" { policy = file(\"policy.json\") }\n");
  CHECK(verdict().contains("warning call-not-granted"));
  put("helm.tf",
      "resource \"helm_release\" \"h\" {\nchart = \"karpenter\"\nversion = \"1.6.2\"\n}\n");
  CHECK_FALSE(verdict().contains("call-not-granted"));
}

TEST_CASE("IRSA does not set Pod Identity's session tags") {
  const Workdir dir;
  const std::string document =
      autoscaler("*", when("StringEquals", "aws:PrincipalTag/eks-cluster-name", "shop"));
  put("main.tf", role_of(irsa_trust(), document));
  CHECK(said_by("call-undecided", "--cluster shop").contains("aws:PrincipalTag/eks-cluster-name"));
}

TEST_CASE("a bastion with a node's policies is no node") {
  const Workdir dir;
  const std::string role = node_role_with(policy({allow("iam:*")}), "AmazonEKSWorkerNodePolicy");
  put("main.tf", role);
  CHECK(verdict().contains("error privilege-escalation"));
  put("host.tf", R"(resource "aws_iam_instance_profile" "p" { role = aws_iam_role.r.name }
resource "aws_instance" "host" { iam_instance_profile = aws_iam_instance_profile.p.name }
)");
  CHECK(verdict().empty());
  put("nodes.tf", "resource \"aws_eks_node_group\" \"g\" { node_role_arn = aws_iam_role.r.arn }\n");
  CHECK(verdict().contains("error privilege-escalation"));
}

TEST_CASE("an AWS policy's name and path must be the real ones") {
  const Workdir dir;
  const auto said = [](std::string_view managed) {
    put("main.tf", node_role_with(policy({allow("s3:GetObject")}), managed));
    return said_by("invalid-arn");
  };
  CHECK(said("AmazonEKSCNIPolicy").contains("did you mean AmazonEKS_CNI_Policy?"));
  CHECK(said("AmazonEBSCSIDriverPolicy").contains("policy/service-role/AmazonEBSCSIDriverPolicy"));
  CHECK(said("service-role/AmazonEBSCSIDriverPolicy").empty());
  CHECK(said("AmazonEKSPolicyOfNextYear").empty());
}

TEST_CASE("an eksctl file of node groups alone says nothing of the endpoint") {
  const Workdir dir;
  for (const char* name : {"cluster.yaml", "nodegroups.yaml"})
    put(name, format_text("{}managedNodeGroups: [{{name: a}}]\n", kEksctlHead));
  CHECK(verdict("cluster.yaml") == "warning endpoint-open");
  CHECK(verdict("nodegroups.yaml").empty());
}

TEST_CASE("a blank that is there to be filled is no error") {
  CHECK(verdict_on(policy({allow("kms:Decrypt", "KMS_KEY_ARN")})).empty());
  CHECK(verdict_on(trusting(R"("AWS": "NODE_ROLE_ARN")")).empty());
  CHECK(verdict_on(policy({allow("kms:Decrypt", "KMS_KEY")})) == "error invalid-arn");

  const Workdir dir;
  const std::string use = format_text(
      "provider \"aws\" {{}}\nresource \"aws_iam_policy\" \"p\" {{ policy = jsonencode({}) }}\n",
      replace_all(policy({allow("kms:Decrypt", "KEYS")}), "\"KEYS\"", "var.keys"));
  put("main.tf", use + "variable \"keys\" { default = [] }\n");
  CHECK(verdict("", true) == "note invalid-policy");
  CHECK(verdict("--var keys=[]") == "error invalid-policy");
}

TEST_CASE("a module that is also called is reported once, and fixed") {
  const Workdir dir;
  put("main.tf", "provider \"aws\" {}\nmodule \"m\" { source = \"./m\" }\n");
  const std::string lacking =
      replace_all(replace_all(autoscaler("*", kOwned), "\"autoscaling:SetDesiredCapacity\",", ""),
                  "\"ec2:DescribeInstanceTypes\",", "");
  put("m/main.tf", role_of(irsa_trust(), lacking));
  const std::string said = said_by("call-not-granted");
  CHECK(verdict().contains("error call-not-granted"));
  CHECK(split(replace_all(said, "granted autoscaling:SetDesiredCapacity", "\x01"), '\x01').size() ==
        2);
  run_line("check --fix");
  CHECK(get("m/main.tf").contains("ec2:DescribeInstanceTypes"));
  CHECK_FALSE(get("m/main.tf").contains("SetDesiredCapacity"));
}

TEST_CASE("a finding that is reached twice has its fix once, as SARIF demands") {
  const Workdir dir;
  put("more.tf",
      "resource \"aws_iam_policy\" \"n\" {\ncount = 2\npolicy = file(\"m/p.json\")\n}\n");
  put("m/main.tf", "resource \"aws_iam_policy\" \"n\" { policy = file(\"p.json\") }\n");
  put("m/p.json", story());
  const Parsed report(run_line("check --format sarif").out);
  for (const Value& result : report["runs"].items()[0]["results"].items())
    CHECK(result["fixes"].items().size() <= 1);
}

TEST_CASE("missing reads go to the user's own policy on a role that has AWS's too") {
  const Workdir dir;
  put("main.tf", node_role_with(replace_all(autoscaler("*", kOwned),
                                            "\"ec2:DescribeLaunchTemplateVersions\",", ""),
                                "AmazonEKSWorkerNodePolicy"));
  run_line("check --fix");
  CHECK(get("main.tf").contains("ec2:DescribeLaunchTemplateVersions"));
}

TEST_CASE("a module's Auto Mode role needs no entry if another role has one") {
  const Workdir dir;
  const std::string_view cluster = R"(module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"
  name    = "shop"
  enable_cluster_creator_admin_permissions = true
  compute_config = { enabled = true, node_pools = [] }
  access_entries = { ENTRIES }
}
)";
  put("main.tf", replace_all(cluster, "ENTRIES", ""));
  CHECK(verdict() == "warning node-not-admitted");
  put("main.tf", replace_all(cluster, "ENTRIES", R"(own = {
    principal_arn = "arn:aws:iam::111122223333:role/own", type = "EC2"
    policy_associations = { a = { policy_arn = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSAutoNodePolicy" } } })"));
  CHECK(verdict().empty());
}

TEST_CASE("advice on scoping can be followed") {
  const Workdir dir;
  put("policy.json", policy({allow(all_reads() + " " + std::string(kScaling))}));
  CHECK(said_by("reaches-other-cluster").contains("give them a statement of their own"));
  put("policy.json", autoscaler("*"));
  CHECK_FALSE(said_by("reaches-other-cluster").contains("their own"));
  put("c.yaml",
      format_text("{}nodeGroups: [{{name: a, iam: {{withAddonPolicies: {{autoScaler: true}}}}}}]\n",
                  kEksctlHead));
  CHECK(said_by("reaches-other-cluster", "c.yaml").contains("replace eksctl's autoScaler policy"));
}

TEST_CASE("the user's code cannot set an importer's annotations") {
  const Workdir dir;
  const auto with = [](std::string_view extra) {
    put("main.tf", format_text(R"(provider "aws" {{}}
resource "aws_iam_role" "a" {{
  {0}
}}
resource "aws_iam_role_policy" "a" {{
  role   = aws_iam_role.a.name
  policy = jsonencode({{ Statement = [{{ Effect = "Allow", Action = "s3:GetObjekt", Resource = "*" }}] }})
  {0}
}}
)",
                               extra));
    return verdict("", true);
  };
  const std::string plain = with("");
  CHECK(plain.contains("unknown-action"));
  for (const char* extra :
       {R"(stock = "ours")", R"(mode = "managed")", R"(rolecall { builtin_policy = "ours" })",
        R"(rolecall { workload = "node" })"})
    CHECK(with(extra) == plain);
}

TEST_CASE("a guess from a name makes no error") {
  const Workdir dir;
  const auto with_entry = [](std::string_view group, std::string_view type) {
    put("nodes/main.tf", format_text(R"(
resource "aws_iam_instance_profile" "node" {{ role = "node" }}
resource "aws_launch_template" "node" {{
  iam_instance_profile {{ name = aws_iam_instance_profile.node.name }}
}}
resource "aws_autoscaling_group" "{}" {{
  launch_template {{ name = aws_launch_template.node.name }}
  tag {{
    key   = "kubernetes.io/cluster/shop"
    value = "owned"
  }}
}}
resource "aws_eks_access_entry" "node" {{
  principal_arn = "arn:aws:iam::111122223333:role/node"
  type          = "{}"
}}
)",
                                     group, type));
    return verdict("nodes");
  };
  CHECK(with_entry("non_windows", "EC2_LINUX").empty());
  CHECK(with_entry("windows", "EC2_WINDOWS").empty());
  CHECK(with_entry("windows", "STANDARD") == "error wrong-entry-type");

  put("empty/policy.json", "");
  CHECK(verdict("empty") == "warning syntax-error");

  put("loose/scaler-policy.json", autoscaler("*", kOwned));
  put("loose/scaler-trust.json", trusting(R"("Service": "lambda.amazonaws.com")"));
  CHECK(verdict("loose") == "warning trust-names-another");
  CHECK(verdict("loose --workload cluster-autoscaler") == "error trust-names-another");
}

}  // namespace rolecall::test
