// Terraform modules, as users write them.

#include <filesystem>

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kRoot = "provider \"aws\" {}\n";

std::string document_of(std::string_view name, std::string_view body) {
  return format_text("data \"aws_iam_policy_document\" \"{}\" {{\n{}\n}}\n", name, body);
}

std::string policy_from(std::string_view expression) {
  return format_text("resource \"aws_iam_policy\" \"p\" {{\n  policy = {}\n}}\n", expression);
}

std::string verdict_of_module(const std::string& text, std::string_view args = "") {
  const Workdir dir;
  put("main.tf", text);
  return verdict(args);
}

std::string story_verdict() { return verdict_on(story()); }

}  // namespace

TEST_CASE("a policy is found wherever Terraform can hold one") {
  const std::string encoded = format_text("jsonencode({})", story());
  const std::string statements(trim(after(story(), "\"Statement\":")));
  for (const std::string& text :
       {policy_from(encoded), policy_from(format_text("<<END\n{}\nEND", story())),
        format_text("locals {{\n  p = {}\n}}\n", encoded),
        format_text("output \"o\" {{\n  value = [{{ a = jsonencode({}) }}]\n}}\n",
                    statements.substr(0, statements.rfind('}'))),
        format_text("module \"m\" {{\n  source = \"x/y/aws\"\n  policy = {}\n}}\n", encoded)}) {
    INFO(text);
    CHECK(verdict_of_module(text) == story_verdict());
  }
}

TEST_CASE("a loaded file is reported once, and one file gives what its folder gives") {
  const Workdir dir;
  put("m/p.json", story());
  put("m/a.tf", policy_from("data.aws_iam_policy_document.d.json"));
  put("m/b.tf", document_of("d", R"(source_policy_documents = [file("${path.module}/p.json")])"));
  CHECK(verdict() == story_verdict());
  CHECK(verdict("m/a.tf") == verdict("m"));
  for (const Found& found : findings()) CHECK(found.path == "m/p.json");
}

TEST_CASE("a policy that a reusable module switches off is still checked") {
  const std::string text = format_text(
      "variable \"on\" {{ default = false }}\nresource \"aws_iam_policy\" \"p\" {{\n"
      "  count = var.on ? 1 : 0\n  policy = jsonencode({})\n}}\n",
      story());
  CHECK(verdict_of_module(text) == story_verdict());
}

TEST_CASE("variables come from defaults, tfvars, --var-file and --var, in that order") {
  const Workdir dir;
  put("main.tf",
      format_text("{}variable \"e\" {{ default = \"Allow\" }}\n{}", kRoot,
                  document_of("d",
                              "statement {\neffect = var.e\nactions = [\"s3:ListBucket\"]\n"
                              "resources = [\"arn:aws:s3:::a\"]\n}")));
  CHECK(verdict().empty());
  put("terraform.tfvars", "e = \"Permit\"\n");
  CHECK(verdict() == "error invalid-policy");
  put("prod.tfvars", "e = \"Deny\"\n");
  CHECK(verdict("--var-file prod.tfvars").empty());
  CHECK(verdict("--var-file prod.tfvars --var e=No") == "error invalid-policy");
}

TEST_CASE("what callers will supply raises no alarm") {
  const std::string passed_on = document_of("d", R"(
    statement {
      actions   = ["s3:ListBucket"]
      resources = var.empty
      condition {
        test     = "IpAddress"
        variable = "aws:SourceIp"
        values   = var.empty
      }
    }
    dynamic "statement" {
      for_each = var.more
      content {
        actions     = statement.value.actions
        not_actions = statement.value.not_actions
        dynamic "principals" {
          for_each = statement.value.principals
          content {
            type        = principals.value.type
            identifiers = principals.value.identifiers
          }
        }
      }
    })");
  CHECK(verdict_of_module(
            format_text("{}variable \"more\" {{}}\nvariable \"empty\" {{ default = [] }}\n{}",
                        kRoot, passed_on))
            .empty());
}

TEST_CASE("documents that may each be absent are not added up") {
  std::string text;
  std::string sources;
  for (int i = 0; i < 90; ++i) {
    text += document_of(
        format_text("d{}", i),
        format_text("count = var.on{0} ? 1 : 0\nstatement {{\nactions = [\"s3:ListBucket\"]"
                    "\nresources = [\"arn:aws:s3:::bucket-{0}\"]\n}}",
                    i));
    sources += format_text("data.aws_iam_policy_document.d{}[*].json,", i);
  }
  text += document_of("all", format_text("source_policy_documents = concat({})", sources)) +
          policy_from("data.aws_iam_policy_document.all.json");
  CHECK(verdict_of_module(text).empty());
  CHECK(verdict_of_module(replace_all(text, "count = ", "count = true ? 1 : ")) ==
        "error policy-too-large");
}

TEST_CASE("a syntax error is a finding, and other modules are still checked") {
  const Workdir dir;
  put("a/main.tf", "resource \"aws_iam_role\" \"r\" {\n");
  put("b/main.tf", policy_from(format_text("jsonencode({})", story())));
  CHECK(verdict() == "error syntax-error, " + story_verdict());
}

TEST_CASE("cycles, recursion and huge expansions end with a message") {
  const Workdir dir;
  const auto said = [](const std::string& text) {
    put("main.tf", text);
    const Result result = run_line("check");
    CHECK(result.status != 0);
    return result.out + result.err;
  };
  CHECK(said("locals {\na = local.b\nb = local.a\n}\n" + policy_from("local.a")).contains("cycle"));
  CHECK(said("module \"m\" { source = \"./\" }\n").contains("calls itself"));
  CHECK(said("resource \"aws_iam_role\" \"r\" { count = 1e9 }\n").contains("limit"));
  CHECK(said(policy_from("[for a in range(999) : [for b in range(999) : range(999)]]"))
            .contains("limit"));
}

TEST_CASE("nothing outside the repository is read") {
  const Workdir outer;
  put("outside/p.json", story());
  put("outside/main.tf", policy_from(format_text("jsonencode({})", story())));
  put("repository/.git/HEAD", "");
  const std::string absolute = std::filesystem::absolute("outside/p.json");
  const Workdir dir("repository");
  std::filesystem::create_directory_symlink("../outside", "link");
  for (const std::string& text : {policy_from(R"(file("../outside/p.json"))"),
                                  policy_from(format_text("file(\"{}\")", absolute)),
                                  policy_from(R"(templatefile("link/p.json", {}))"),
                                  std::string("module \"m\" { source = \"../outside\" }\n"),
                                  std::string("module \"m\" { source = \"./link\" }\n")}) {
    put("main.tf", text);
    INFO(text);
    CHECK(verdict("main.tf", true).empty());
  }
}

TEST_CASE("sensitive values are never printed") {
  const Workdir dir;
  put("main.tf",
      format_text("{}variable \"k\" {{\nsensitive = true\n}}\n", kRoot) +
          policy_from(format_text("jsonencode({})", replace_all(story(), "shop", "${var.k}"))));
  put("terraform.tfvars", "k = \"hunter2\"\n");
  put("plan/plan.json", format_text(R"({{"format_version": "1.2", "terraform_version": "1.9.0",
    "planned_values": {{"root_module": {{"resources": [{{"address": "aws_eks_cluster.a",
    "mode": "managed", "type": "aws_eks_cluster", "name": "a", "sensitive_values": {{"name": true}},
    "values": {{"name": "hunter2", "vpc_config": [{{}}]}}}}]}}}}}})"));
  for (const std::string_view line : {"check", "check --format sarif", "check --format json",
                                      "check --format markdown", "graph ."}) {
    const Result result = run_line(line);
    INFO(result.out, result.err);
    CHECK(result.status < 2);
    CHECK_FALSE((result.out + result.err).contains("hunter2"));
  }
}

TEST_CASE("--fix mends a template for good, and keeps comments and expressions") {
  const std::string own = replace_all(story(), "shop", "${Name}");
  const std::string indented = replace_all(own, "\n", "\n        ");
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"main.tf",
            policy_from(format_text("jsonencode({})", replace_all(own, "{Name", "{var.Name")))},
           {"main.tf",
            policy_from(format_text("<<END\n{}\nEND", replace_all(own, "{Name", "{var.Name")))},
           {"stack.yaml",
            "Parameters: {Name: {Type: String}}\nResources:\n  P:\n"
            "    Type: AWS::IAM::ManagedPolicy\n    Properties:\n"
            "      PolicyDocument: !Sub |\n        " +
                indented + "\n"}}) {
    const Workdir dir;
    put(file, "# ours\n" + text);
    CHECK(run_line("check").status == 1);
    run_line("check --fix");
    INFO(get(file));
    CHECK(verdict().empty());
    CHECK(get(file).starts_with("# ours\n"));
    CHECK(get(file).contains("Name}/*/*"));
    put("old/" + file, text);
    CHECK(run_line(format_text("diff old/{0} {0}", file)).out.contains("+ eks:DescribeNodegroup"));
    CHECK(run_line("split old/" + file).out.contains("nodegroup/"));
  }
}

TEST_CASE("the path from a node to an administrator is reported and drawn") {
  const Workdir dir;
  const auto role = [](std::string_view name, std::string_view principal, std::string_view rest) {
    return format_text(
        "resource \"aws_iam_role\" \"{0}\" {{\nname = \"{0}\"\n"
        "assume_role_policy = jsonencode({1})\n{2}\n}}\n",
        name, trusting(principal), rest);
  };
  const auto attached = [](std::string_view name) {
    return format_text("managed_policy_arns = [\"arn:aws:iam::aws:policy/{}\"]", name);
  };
  const std::string node =
      role("node", R"("Service": "ec2.amazonaws.com")", attached("AmazonEKSWorkerNodePolicy"));
  const std::string admin =
      role("admin", R"("AWS": aws_iam_role.deploy.arn)", attached("AdministratorAccess"));
  put("main.tf", node + role("deploy", R"("AWS": aws_iam_role.node.arn)", "") + admin);
  CHECK(said_by("escalation-path").contains("admin"));
  CHECK(run_line("check --format sarif").out.contains("codeFlows"));
  CHECK(run_line("graph .").out.contains("penwidth"));
  CHECK(run_line("graph --format mermaid .").out.contains("==>"));
  put("main.tf", node + role("deploy", R"("Service": "lambda.amazonaws.com")", "") + admin);
  CHECK(said_by("escalation-path").empty());
}

TEST_CASE("a module's source is classified as Terraform classifies it") {
  const Workdir dir;
  // Only the summary of the eks module finds that nobody can administer the cluster.
  const auto is_summarised = [](std::string_view source) {
    put("main.tf",
        format_text("module \"eks\" {{\n  source = \"{}\"\n  name = \"a\"\n}}\n", source));
    return verdict() == "warning no-cluster-admin";
  };
  for (const char* source :
       {"terraform-aws-modules/eks/aws", "Terraform-AWS-Modules/eks/aws",
        "modules.example.com/terraform-aws-modules/eks/aws",
        "github.com/terraform-aws-modules/terraform-aws-eks",
        "git@github.com:terraform-aws-modules/terraform-aws-eks.git?ref=v21.0.0",
        "git::https://github.com/terraform-aws-modules/terraform-aws-eks//?depth=1&ref=v21.1.0"})
    CHECK_MESSAGE(is_summarised(source), std::string(source));
  for (const char* source :
       {"./vendor/terraform-aws-modules/eks/aws", "../terraform-aws-modules/terraform-aws-eks",
        "/opt/terraform-aws-modules/terraform-aws-eks", "our-terraform-aws-modules/eks/aws",
        "github.com/terraform-aws-modules/eks/aws", "eksctl"})
    CHECK_FALSE_MESSAGE(is_summarised(source), std::string(source));

  put("vendor/terraform-aws-modules/eks/aws/main.tf", R"(resource "aws_eks_cluster" "a" {})");
  for (const char* source : {"./vendor/terraform-aws-modules/eks/aws",
                             R"(.\\vendor\\terraform-aws-modules\\eks\\aws)"}) {
    is_summarised(source);
    CHECK(verdict("main.tf") == "warning endpoint-open");
  }
}

TEST_CASE("a plan's references are followed into a module of any name") {
  constexpr std::string_view kPlan = R"({"format_version": "1.2", "terraform_version": "1.9.0",
  "resource_changes": [
    {"address": "aws_iam_role.r", "mode": "managed", "type": "aws_iam_role", "name": "r",
     "change": {"actions": ["create"], "after_unknown": {"name": true, "arn": true},
       "after": {"managed_policy_arns": ["arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy",
                                         "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]}}},
    {"address": "module.NAME.aws_iam_role_policy_attachment.a", "module_address": "module.NAME",
     "mode": "managed", "type": "aws_iam_role_policy_attachment", "name": "a",
     "change": {"actions": ["create"], "after_unknown": {"role": true},
       "after": {"policy_arn": "arn:aws:iam::aws:policy/AdministratorAccess"}}}],
  "configuration": {"root_module": {"module_calls": {"NAME": {
    "expressions": {"role": {"references": ["aws_iam_role.r.name", "aws_iam_role.r"]}},
    "module": {"resources": [{"address": "aws_iam_role_policy_attachment.a",
                              "type": "aws_iam_role_policy_attachment",
                              "expressions": {"role": {"references": ["var.role"]}}}]}}}}}})";
  for (const std::string_view name : {"iam", "iam_module", "module"}) {
    INFO(name);
    CHECK(verdict_on(replace_all(kPlan, "NAME", name)).contains("error"));
  }
}

TEST_CASE("a tag for a group that is declared elsewhere is not put on the groups here") {
  const Workdir dir;
  put("policy.json", autoscaler("*", kOwned));
  const auto with_tag_on = [](std::string_view group) {
    put("main.tf", format_text(R"(provider "aws" {{}}
resource "aws_iam_policy" "p" {{ policy = file("policy.json") }}
resource "aws_autoscaling_group" "workers" {{
  name = "workers"
  tags = [{{ key = "kubernetes.io/cluster/shop", value = "owned" }}]
}}
resource "aws_autoscaling_group_tag" "t" {{
  autoscaling_group_name = "{}"
  tag {{
    key   = "k8s.io/cluster-autoscaler/shop"
    value = "owned"
  }}
}})",
                               group));
    return verdict();
  };
  CHECK(with_tag_on("workers").empty());
  CHECK(with_tag_on("other").contains("tag-not-on-resource"));
}

}  // namespace rolecall::test
