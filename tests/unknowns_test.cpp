// What a template leaves open is never guessed, lost or printed.

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kSwitch = R"(Parameters:
  Env: {Type: String, Default: dev}
  Open: {Type: String}
  Secret: {Type: String, NoEcho: true, Default: one}
Conditions:
  Prod: !Equals [!Ref Env, prod]
  Maybe: !Equals [!Ref Open, yes]
Resources:
)";

/// A template whose one statement holds a blocked read, with these further lines in it.
std::string scaling_template(std::string_view more_actions, std::string_view more_conditions,
                             std::string_view anchor = "") {
  return format_text(R"({}  P:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Allow
            Action:
              - autoscaling:SetDesiredCapacity
              - autoscaling:TerminateInstanceInAutoScalingGroup
              - eks:DescribeNodegroup
{}            Resource: '*'
            Condition:{}
              StringEquals:
                aws:ResourceTag/k8s.io/cluster-autoscaler/shop: owned
{})",
                     kSwitch, more_actions, anchor, more_conditions);
}

std::string after_fix(const std::string& name, const std::string& text) {
  const Workdir dir;
  put(name, text);
  run_line("check --fix");
  return get(name);
}

std::string relation_after(const std::string& name, const std::string& text, std::string_view from,
                           std::string_view to) {
  return diff_of(name, text, replace_all(text, from, to));
}

std::string grant_on(std::string_view resource) {
  return format_text(R"(resource "aws_iam_policy" "p" {{
  policy = jsonencode({{ Version = "2012-10-17", Statement = [{{ Effect = "Allow", Action = "s3:GetObject", Resource = {} }}] }})
}}
)",
                     resource);
}

constexpr std::string_view kAdminlessCluster = R"(resource "aws_eks_cluster" "c" {
  name = "shop"
  access_config { authentication_mode = "API" }
  vpc_config {
    endpoint_public_access  = false
    endpoint_private_access = true
  }
}
)";

std::string admin_entries(std::string_view each) {
  return format_text(R"(resource "aws_eks_access_entry" "a" {{
  for_each      = {0}
  cluster_name  = "shop"
  principal_arn = each.value
}}
resource "aws_eks_access_policy_association" "a" {{
  for_each      = {0}
  cluster_name  = "shop"
  principal_arn = each.value
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
}}
)",
                     each);
}

}  // namespace

TEST_CASE("a fix keeps what is switched off under today's values") {
  const auto frees = [](const std::string& text) { return text.contains("nodegroup/shop"); };
  CHECK(frees(after_fix("t.yaml", scaling_template("", ""))));
  const std::string action = "              - !If [Prod, 's3:PutObject', !Ref AWS::NoValue]\n";
  CHECK(after_fix("t.yaml", scaling_template(action, "")).contains(action));

  const std::string limited = after_fix(
      "t.yaml", scaling_template(
                    "", "                aws:RequestedRegion: !If [Prod, a, !Ref AWS::NoValue]\n"));
  CHECK_FALSE(frees(limited));
  const std::string anchored = after_fix("t.yaml", scaling_template("", "", " &c"));
  CHECK(anchored.find("&c") == anchored.rfind("&c"));

  const std::string merged = replace_all(
      story(), kOwned,
      R"("StringEquals": merge({"aws:ResourceTag/k8s.io/cluster-autoscaler/shop": "owned"}, var.more))");
  const std::string more = "provider \"aws\" {}\nvariable \"more\" { default = {} }\n";
  CHECK_FALSE(frees(
      after_fix("main.tf",
                format_text("{}resource \"aws_iam_policy\" \"p\" {{\npolicy = jsonencode({})\n}}\n",
                            more, merged))));
  const std::string blocks = after_fix("main.tf", more + R"(data "aws_iam_policy_document" "d" {
  statement {
    actions   = ["autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup", "eks:DescribeNodegroup"]
    resources = ["*"]
    condition {
      test     = "StringEquals"
      variable = "aws:ResourceTag/k8s.io/cluster-autoscaler/shop"
      values   = ["owned"]
    }
    dynamic "condition" {
      for_each = var.more
      content {
        test     = "StringEquals"
        variable = condition.key
        values   = [condition.value]
      }
    }
  }
}
)");
  CHECK(frees(blocks));
  CHECK(before(after(blocks, "nodegroup/shop"), "statement").contains("dynamic \"condition\""));
}

TEST_CASE("diff notices a change behind an unknown") {
  for (const std::string_view resource : {"!If [Maybe, 'arn:aws:s3:::one/*', 'arn:aws:s3:::b/*']",
                                          "'{{resolve:ssm:/one}}'", "!Ref Secret"}) {
    INFO(resource);
    const std::string text = format_text(
        "{}  P:\n    Type: AWS::IAM::ManagedPolicy\n    Properties:\n      PolicyDocument:\n   "
        "     "
        "Statement: [{{Effect: Allow, Action: 's3:GetObject', Resource: {}}}]\n",
        kSwitch, resource);
    CHECK(relation_after("t.yaml", text, "one", "two") == "unknown");
    CHECK(relation_after("t.yaml", text, "Resources:", "# moved\nResources:") == "equal");
  }
  for (const std::string& text :
       {grant_on("var.on ? local.a : \"b\"") + "locals { a = \"one\" }\n",
        grant_on("var.r") + "variable \"r\" {\nsensitive = true\ndefault = \"one\"\n}\n",
        grant_on("data.http.r.body") + "data \"http\" \"r\" { url = \"one\" }\n",
        std::string(
            "resource \"aws_iam_user_policy_attachment\" \"a\" { policy_arn = \"one\" }\n")}) {
    INFO(text);
    CHECK(relation_after("main.tf", text, "\"one\"", "\"two\"") == "unknown");
    CHECK(relation_after("main.tf", text, "resource ", "\nresource ") == "equal");
  }
}

TEST_CASE("unknown principals are not taken for one and the same") {
  const Workdir dir;
  const auto plan = [](std::string_view references) {
    const auto change = [](std::string_view key) {
      return format_text(
          R"({{"address": "aws_eks_access_entry.e[{}]", "mode": "managed", "type": "aws_eks_access_entry",
          "change": {{"actions": ["create"], "after": {{"cluster_name": "shop"}}, "after_unknown": {{"principal_arn": true}}}}}})",
          key);
    };
    return format_text(
        R"({{"resource_changes": [{}, {}], "configuration": {{"root_module": {{"resources": [
        {{"address": "aws_eks_access_entry.e", "type": "aws_eks_access_entry",
          "expressions": {{"principal_arn": {{"references": [{}]}}}}}}]}}}}}})",
        change("0"), change("1"), references);
  };
  put("plan.json", plan(R"("each.value.principal_arn", "each.value")"));
  CHECK(verdict("plan.json").empty());
  put("plan.json", plan(R"("data.aws_iam_role.r.arn", "data.aws_iam_role.r")"));
  CHECK(verdict("plan.json") == "error duplicate-access-entry");

  put("main.tf", R"(resource "aws_eks_access_entry" "e" {
  for_each      = toset(["a", "b"])
  principal_arn = var.on ? "arn:aws:iam::111122223333:role/${each.key}" : var.other
}
)");
  CHECK(verdict("main.tf").empty());
}

TEST_CASE("a cluster lacks an administrator only where nothing can supply one") {
  const Workdir dir;
  const std::string root = "provider \"aws\" {}\n";
  put("cluster/main.tf", kAdminlessCluster);
  put("main.tf", root + "module \"c\" { source = \"./cluster\" }\n");
  CHECK(verdict() == "error no-cluster-admin");
  put("admins.tf", admin_entries(R"(toset(["arn:aws:iam::111122223333:role/ops"]))"));
  CHECK(verdict().empty());
  put("admins.tf", admin_entries("var.admins") + "variable \"admins\" { default = [] }\n");
  CHECK(verdict().empty());
  put("modules/cluster/main.tf", kAdminlessCluster);
  CHECK(verdict("modules/cluster/main.tf").empty());
}

TEST_CASE("a sensitive output is not printed") {
  const Workdir dir;
  put("m/main.tf", "output \"o\" {\nvalue = \"S3CRET\"\nsensitive = true\n}\n");
  put("main.tf", R"(module "m" { source = "./m" }
resource "aws_eks_access_entry" "e" { user_name = "system:${module.m.o}" }
)");
  const Result result = run_line("check");
  CHECK(result.out.contains("reserved prefix"));
  CHECK_FALSE(result.out.contains("S3CRET"));
}

}  // namespace rolecall::test
