// `diff` on one unit: what it compares, what it takes for a gap, and what it says.

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kShopRole = R"(
provider "aws" { region = "eu-west-1" }
variable "on" {}
variable "map" {}
resource "aws_iam_role" "app" {
  name               = "app"
  assume_role_policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
)";

std::string granting(std::string_view statements) {
  return format_text(
      "resource \"aws_iam_role_policy\" \"p\" {{\n role = aws_iam_role.app.id\n policy = "
      "jsonencode({{ Statement = {} }})\n}}\n",
      statements);
}

std::string granting_actions(std::string_view actions) {
  return granting(format_text(R"([{{ Effect = "Allow", Action = {}, Resource = "*" }}])", actions));
}

/// The relation between `code` and the same with `from` replaced by `to`, beside a role.
std::string edited(const std::string& code, std::string_view from, std::string_view to) {
  REQUIRE(code.contains(from));
  const std::string text = std::string(kShopRole) + code;
  return diff_of("main.tf", text, replace_all(text, from, to));
}

}  // namespace

TEST_CASE("diff stops each change in the corpus that adds access, and passes no change") {
  size_t pairs = 0;
  for (const std::string& file : files_below(in_project("corpus/diff"))) {
    if (!file.contains("/old/")) continue;
    INFO(file);
    const Result result = run({"diff", file, replace_all(file, "/old/", "/new/")});
    CHECK(result.status != 0);
    CHECK(result.err.empty());
    CHECK(run({"diff", file, file}).out.starts_with("equal"));
    ++pairs;
  }
  CHECK(pairs > 30);
}

TEST_CASE("an unknown depends on all that could change it, and on nothing else") {
  for (const std::string_view actions :
       {R"(try(var.map.a, "s3:GetObject"))", R"(lookup(var.map, "a", "s3:GetObject"))",
        R"(coalesce(var.on, "s3:GetObject"))", R"(replace(var.on, "x", "s3:GetObject"))",
        R"([for a in var.map : a if a != "s3:GetObject"])",
        R"(values(merge({ a = "s3:GetObject" }, var.map)))",
        R"(var.on == "s3:GetObject" ? ["iam:*"] : [])"}) {
    INFO(actions);
    const std::string code = granting_actions(actions);
    CHECK(edited(code, "s3:GetObject", "s3:*") == "unknown");
    CHECK(edited(code, "var.", " /* a remark */ var.") == "equal");
  }
}

TEST_CASE("statements beside an unknown one, or under a condition, are still compared") {
  const std::string code =
      granting(R"(concat(var.map, [{ Effect = "Allow", Action = "s3:Get*", Resource = "*" }],
    var.on ? [{ Effect = "Allow", Action = "sqs:Get*", Resource = "*" }] : []))");
  CHECK(edited(code, "s3:Get*", "s3:*") == "wider");
  CHECK(edited(code, "sqs:Get*", "sqs:*") == "wider");
  CHECK(edited(code, "sqs:Get*", "sqs:GetQueueUrl") == "narrower");
  CHECK(edited(code, "var.on ?", "!var.on ?") == "unknown");
}

TEST_CASE("a boundary is compared together with the policies that it limits") {
  const std::string code =
      replace_all(kShopRole, "  name ",
                  "  permissions_boundary = aws_iam_policy.limit.arn\n  name ") +
      granting_actions(R"(["s3:GetObject", "sqs:SendMessage"])") + R"(
resource "aws_iam_policy" "limit" {
  name   = "limit"
  policy = jsonencode({ Statement = [{ Effect = "Allow", Action = ["s3:*"], Resource = "*" }] })
})";
  const auto after = [&](std::string_view from, std::string_view to) {
    return diff_of("main.tf", code, replace_all(code, from, to));
  };
  CHECK(after("\"s3:*\"", R"("s3:*", "sqs:*")") == "wider");
  CHECK(after("\"s3:*\"", R"("s3:*", "sns:*")") == "equal");
  CHECK(after("sqs:SendMessage", "sqs:*") == "equal");
  CHECK(after("permissions_boundary =", "#") == "wider");
}

TEST_CASE("a role that only changes its address is the same role") {
  const std::string named = std::string(kShopRole) + granting_actions("\"s3:*\"");
  const auto renamed = [](const std::string& text) {
    return replace_all(replace_all(text, "role.app", "role.shop"), "\"app\" {", "\"shop\" {");
  };
  CHECK(diff_of("main.tf", named, renamed(named)) == "equal");
  const std::string nameless = replace_all(named, "  name ", "  name_prefix ");
  CHECK(diff_of("main.tf", nameless, renamed(nameless)) == "incomparable");
  CHECK(diff_of("main.tf", nameless,
                renamed(nameless) +
                    "moved {\n from = aws_iam_role.app\n to = aws_iam_role.shop\n}") == "equal");
}

TEST_CASE("a type is harmless only as far as rules/access.yaml says") {
  const std::string function =
      "resource \"aws_lambda_function\" \"f\" {\n timeout = 30\n role = "
      "\"arn:aws:iam::111122223333:role/a\"\n}";
  CHECK(edited(function, "30", "60") == "equal");
  CHECK(edited(function, "role/a", "role/b") == "incomparable");
  CHECK(edited(replace_all(function, "lambda_function", "newer_thing"), "30", "60") == "unknown");
  const std::string cluster = R"(module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "20.1.0"
  eks_managed_node_groups = { a = { max_size = 30 } }
})";
  CHECK(edited(cluster, "30", "60") == "equal");
  CHECK(edited(cluster, "20.1.0", "20.2.0") == "unknown");
  CHECK(edited(cluster, "a = {", "b = {}, a = {") == "wider");
}

TEST_CASE("a weaker access policy is narrower, and a new cluster admin is dangerous") {
  const std::string admin = R"(resource "aws_eks_access_policy_association" "a" {
  cluster_name  = "shop"
  principal_arn = "arn:aws:iam::111122223333:role/guest"
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
  access_scope { type = "cluster" }
})";
  CHECK(edited(admin, "ClusterAdmin", "View") == "narrower");
  const Workdir dir;
  put("old/main.tf", replace_all(admin, "ClusterAdmin", "View"));
  put("new/main.tf", admin);
  const Result result = run_line("diff old new");
  CHECK(result.status == 1);
  CHECK(result.out.contains("role/guest"));
  CHECK(result.out.contains("dangerous: it becomes an administrator of a cluster"));
}

TEST_CASE("giving eksctl's role to another service account is noticed") {
  const std::string config =
      "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop}\n"
      "iam: {serviceAccounts: [{metadata: {name: mailer}, roleName: app, attachPolicyARNs: [x]}]}";
  CHECK(diff_of("c.yaml", config, replace_all(config, "mailer", "default")) == "unknown");
}

TEST_CASE("a Deny that goes with its resource gives nothing") {
  const std::string bucket = "resource \"aws_s3_bucket\" \"b\" { bucket = \"logs\" }\n";
  const std::string limit = R"(resource "aws_s3_bucket_policy" "b" {
  bucket = "logs"
  policy = jsonencode({ Statement = [{ Effect = "Deny", Principal = "*", Action = "s3:Delete*", Resource = "*" }] })
})";
  CHECK(edited(bucket + limit, limit, "") == "wider");
  CHECK(edited(bucket + limit, bucket + limit, "") == "equal");
}

TEST_CASE("two loose policies are compared even if only one looks like a trust policy") {
  const std::string trust = trusting(R"("Service": "ec2.amazonaws.com")");
  const std::string wide =
      R"({"Statement": {"Effect": "Allow", "Principal": "*", "NotAction": "sts:TagSession"}})";
  CHECK(diff_of("p.json", wide, trust) == "narrower");
  CHECK(diff_of("p.json", trust, wide) == "wider");
}

TEST_CASE("an unread policy that turns from a boundary into a grant is noticed") {
  const auto role = [](std::string_view use) {
    return format_text("resource \"aws_iam_role\" \"a\" {{\n name = \"a\"\n {}\n}}", use);
  };
  CHECK(diff_of("main.tf", role(R"(permissions_boundary = "arn:aws:iam::111122223333:policy/x")"),
                role(R"(managed_policy_arns = ["arn:aws:iam::111122223333:policy/x"])")) ==
        "unknown");
}

TEST_CASE("a witness has a real ARN") {
  const auto stack = [](std::string_view name) {
    return format_text("arn:aws:cloudformation:*:*:stack/{}/*", name);
  };
  const std::string limit = policy(
      {allow("cloudformation:UpdateStack"), deny("cloudformation:UpdateStack", stack("vault"))});
  CHECK(diff_of("p.json", limit, policy({allow("cloudformation:UpdateStack", stack("shop"))})) ==
        "narrower");
  CHECK(diff_of("p.json", limit, policy({allow("cloudformation:UpdateStack", stack("*"))})) ==
        "incomparable");
}

TEST_CASE("unknown names each place, and still shows the gains and their dangers") {
  const Workdir dir;
  const std::string code = std::string(kShopRole) + granting_actions("\"s3:GetObject\"") +
                           "module \"m\" {\n source = \"acme/x/aws\"\n size = 17\n}";
  put("old/main.tf", code);
  put("new/main.tf",
      replace_all(replace_all(code, "s3:GetObject", "iam:PutRolePolicy"), "17", "18"));
  const Parsed json(run_line("diff old new --format json").out);
  CHECK(json["holders"].items()[0]["name"].text == "role app");
  CHECK(json["holders"].items()[0]["dangers"].items().size() == 1);
  CHECK(json["not_compared"].items()[0]["reason"].text.contains("module.m"));
  const std::string markdown = run_line("diff old new --format markdown").out;
  CHECK(markdown.contains("**Dangerous:** with iam:PutRolePolicy"));
  CHECK(markdown.contains("- new/main.tf:15: module.m"));
}

TEST_CASE("a policy of the code's own is not found under AWS's account") {
  const Workdir dir;
  put("main.tf", std::string(kShopRole) + R"(
resource "aws_iam_policy" "pull" {
  name   = "pull-images"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "ecr:DescribeRegistry", Resource = "*" }] })
}
resource "aws_iam_role_policy_attachment" "a" {
  role       = aws_iam_role.app.name
  policy_arn = "arn:aws:iam::aws:policy/pull-images"
})");
  CHECK(said_by("invalid-arn").contains("pull-images is a policy that this code makes"));
}

TEST_CASE("a sensitive policy in a plan is named as unread, and its change is noticed") {
  const auto plan = [](std::string_view action) {
    return format_text(
        R"({{"planned_values": {{"root_module": {{"resources": [{{"address": "aws_iam_policy.p", "type": "aws_iam_policy",
      "values": {{"name": "p", "policy": "{}"}}, "sensitive_values": {{"policy": true}}}}]}}}}}})",
        replace_all(replace_all(policy({allow(action)}), "\"", "\\\""), "\n", " "));
  };
  CHECK(diff_of("plan.json", plan("sqs:ListQueues"), plan("*")) == "unknown");
  const Workdir dir;
  put("plan.json", plan("*"));
  CHECK(run_line("check --format json")
            .out.contains("a policy of aws_iam_policy.p is marked as sensitive"));
}

}  // namespace rolecall::test
