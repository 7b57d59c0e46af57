// The same cluster, written in each format, gets the same findings.

#include "rolecall/model/access.h"

#include <array>
#include <cctype>

#include "support.h"

namespace rolecall::test {
namespace {

struct Part {
  std::string_view kind;  // Cluster, AccessEntry or Role
  std::string name;
  std::string settings;  // JSON members, in Terraform's spelling
};

std::string terraform_type(const Part& part) {
  if (part.kind == "Role") return "aws_iam_role";
  return part.kind == "Cluster" ? "aws_eks_cluster" : "aws_eks_access_entry";
}

std::string_view service_of(const Part& part) { return part.kind == "Role" ? "iam" : "eks"; }

/// The settings with their keys in camel case, or in Pascal case.
std::string respelt(const Part& part, bool pascal) {
  std::string text;
  for (std::string_view rest = part.settings; !rest.empty(); rest.remove_prefix(1)) {
    const bool starts_key = pascal && text.ends_with('"') && after(rest, "\"").starts_with(':');
    const bool starts_word = rest[0] == '_' && std::islower(rest[1]) != 0;
    if (starts_word) rest.remove_prefix(1);
    text += starts_key || starts_word ? static_cast<char>(std::toupper(rest[0])) : rest[0];
  }
  return replace_all(text, "\"VpcConfig", "\"ResourcesVpcConfig");
}

struct Format {
  std::string_view file;
  std::string_view frame;  // the parts go in place of @
  std::string (*write)(const Part&);
};

std::string planned(const Part& part) {
  return format_text(R"({{"address": "{0}.{1}", "mode": "managed", "type": "{0}", "name": "{1}",
                  "values": {{{2}}}}})",
                     terraform_type(part), part.name, part.settings);
}

std::string exported(const Part& part) {
  const std::string type =
      format_text("aws:{}/{}:{}", service_of(part), lower(part.kind), part.kind);
  return format_text(R"({{"urn": "urn:pulumi:dev::shop::{0}::{1}", "type": "{0}", "custom": true,
                  "inputs": {{{2}}}}})",
                     type, part.name, respelt(part, false));
}

constexpr auto kFormats = std::to_array<Format>({
    {"template.json", R"({"Resources": {@}})",
     [](const Part& part) {
       return format_text(R"("{}": {{"Type": "AWS::{}::{}", "Properties": {{{}}}}})", part.name,
                          part.kind == "Role" ? "IAM" : "EKS", part.kind, respelt(part, true));
     }},
    {"main.tf.json", R"({"provider": {"aws": {}}, "resource": [@]})",
     [](const Part& part) {
       return format_text(R"({{"{}": {{"{}": {{{}}}}}}})", terraform_type(part), part.name,
                          part.settings);
     }},
    {"plan.json",
     R"({"format_version": "1.2", "terraform_version": "1.9.0",
         "planned_values": {"root_module": {"resources": [@]}}})",
     planned},
    {"state.json",
     R"({"format_version": "1.0", "terraform_version": "1.9.0",
         "values": {"root_module": {"resources": [@]}}})",
     planned},
    {"Pulumi.yaml", "name: shop\nruntime: yaml\nresources: {@}\n",
     [](const Part& part) {
       return format_text(R"("{}": {{"type": "aws:{}:{}", "properties": {{{}}}}})", part.name,
                          service_of(part), part.kind, respelt(part, false));
     }},
    {"stack.json", R"({"version": 3, "deployment": {"manifest": {}, "resources": [@]}})", exported},
    {"preview.json", R"({"steps": [@], "changeSummary": {}})",
     [](const Part& part) {
       return format_text(
           R"({{"op": "create", "urn": "urn:pulumi:dev::shop::aws:x::{}", "newState": {}}})",
           part.name, exported(part));
     }},
});

void expect_everywhere(const std::vector<Part>& parts, std::string_view rule, bool reported) {
  for (const Format& format : kFormats) {
    std::vector<std::string> texts;
    texts.reserve(parts.size());
    for (const Part& part : parts) texts.push_back(format.write(part));
    const Workdir dir;
    put(std::string(format.file), replace_all(format.frame, "@", joined(texts, ",\n  ")));
    INFO(std::string(format.file), " ", verdict());
    CHECK(verdict().contains(rule) == reported);
  }
}

Part cluster_with(std::string_view access, std::string_view more = "") {
  return {"Cluster", "shop",
          format_text(R"("name": "shop", "access_config": {{"authentication_mode": "API"{}}}{})",
                      access, more)};
}

Part entry_for(const std::string& name, std::string_view role, std::string_view type) {
  return {
      "AccessEntry", name,
      format_text(R"("cluster_name": "shop", "principal_arn": "arn:aws:iam::111122223333:role/{}",
                 "type": "{}")",
                  role, type)};
}

constexpr std::string_view kCreatorIsAdmin =
    R"(, "bootstrap_cluster_creator_admin_permissions": true)";

std::string eksctl_verdict(std::string_view body) {
  const Workdir dir;
  put("cluster.yaml", format_text("apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n"
                                  "metadata: {{name: shop, region: eu-west-1}}\n{}\n",
                                  body));
  return verdict();
}

}  // namespace

TEST_CASE("an Auto Mode node role needs an entry of type EC2, in every format") {
  const Part cluster = cluster_with(kCreatorIsAdmin, R"(, "compute_config": {"enabled": true})");
  const Part role = {"Role", "nodes", R"("name": "nodes", "role_name": "nodes",
      "managed_policy_arns": ["arn:aws:iam::aws:policy/AmazonEKSWorkerNodeMinimalPolicy",
                              "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"])"};
  expect_everywhere({cluster, role, entry_for("a", "nodes", "STANDARD")}, "wrong-entry-type", true);
  expect_everywhere({cluster, role, entry_for("a", "nodes", "EC2")}, "wrong-entry-type", false);
}

TEST_CASE("an endpoint that is left at its defaults is open, in every format") {
  expect_everywhere({cluster_with(kCreatorIsAdmin, R"(, "vpc_config": {"subnet_ids": ["s"]})")},
                    "endpoint-open", true);
  expect_everywhere({cluster_with(kCreatorIsAdmin, R"(, "vpc_config": {
      "endpoint_public_access": false, "endpoint_private_access": true})")},
                    "endpoint-open", false);
  CHECK(eksctl_verdict("").contains("endpoint-open"));
}

TEST_CASE("a principal can have one entry only, in every format") {
  const Part cluster = cluster_with(kCreatorIsAdmin);
  const Part first = entry_for("a", "ops", "STANDARD");
  expect_everywhere({cluster, first, entry_for("b", "ops", "STANDARD")}, "duplicate-access", true);
  expect_everywhere({cluster, first, entry_for("b", "dev", "STANDARD")}, "duplicate-access", false);
  const std::string_view entry = "{principalARN: 'arn:aws:iam::111122223333:role/ops'}";
  CHECK(eksctl_verdict(format_text("accessConfig: {{accessEntries: [{0}, {0}]}}", entry))
            .contains("duplicate-access-entry"));
}

TEST_CASE("a cluster needs an administrator, in every format") {
  expect_everywhere({cluster_with(R"(, "bootstrap_cluster_creator_admin_permissions": false)")},
                    "no-cluster-admin", true);
  expect_everywhere({cluster_with(kCreatorIsAdmin)}, "no-cluster-admin", false);
  CHECK(eksctl_verdict("accessConfig: {bootstrapClusterCreatorAdminPermissions: false}")
            .contains("no-cluster-admin"));
}

TEST_CASE("a source and its plan get the same verdict") {
  for (const std::string_view name :
       {"auto-mode-node-entry-standard", "autoscaler-nodegroup-tag-condition",
        "bootstrap-admin-omitted", "endpoint-cidrs-shut-out-nodes"}) {
    for (const std::string_view side : {"bad", "good"}) {
      const Workdir dir(in_project("corpus"));
      INFO(format_text("{} {}", name, side));
      CHECK(verdict(format_text("terraform/tf-{}/{}", name, side)) ==
            verdict(format_text("templates/tfplan-{}/{}", name, side)));
    }
  }
}

TEST_CASE("a group in aws-auth is matched by its whole name") {
  CHECK(AuthMapping{.groups = "dev, system:masters"}.grants_admin() == Truth::Yes);
  CHECK(AuthMapping{.groups = "dev, system:masters-readonly"}.grants_admin() == Truth::No);
}

}  // namespace rolecall::test
