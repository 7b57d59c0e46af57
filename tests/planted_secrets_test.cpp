// Plants a marked secret wherever a format can hold one, and looks for it in every output.

#include <nlohmann/json.hpp>

#include <map>

#include "random.h"
#include "support.h"

namespace rolecall::test {
namespace {

using Tree = nlohmann::ordered_json;

/// In the texts below, each becomes a secret of its own.
constexpr std::string_view kPlace = "@SECRET@";
constexpr std::string_view kMarker = "planted";

struct PlantedUnit {
  std::string path;  // what the commands are given
  std::map<std::string, std::string> files;
  std::string options;
};

/// The story's policy, with a write that is not needed, for the cluster `cluster`.
Tree faulty_policy(std::string_view cluster = "shop") {
  Tree tree = Tree::parse(replace_all(story(), "shop", cluster));
  tree["Statement"].push_back(Tree::parse(allow("sqs:DeleteQueue")));
  return tree;
}

class Planter {
 public:
  explicit Planter(Random& random) : random_(random) {}

  std::vector<PlantedUnit> units() {
    std::vector<PlantedUnit> all = {terraform(),      terraform_json(), cloudformation(),
                                    pulumi_program(), eksctl(),         manifests()};
    for (const Tree& tree : plans_and_state())
      all.push_back({"in.json", {{"in.json", dumped(tree)}}});
    return all;
  }

 private:
  /// With a secret before and after each object's own members.
  Tree among_secrets(const Tree& members) {
    Tree tree = {{random_.one_in(2) ? "password" : "a", kPlace}};
    tree.update(members);
    tree["z"] = kPlace;
    return tree;
  }

  std::string dumped(const Tree& tree) { return tree.dump(random_.one_in(2) ? -1 : 2); }

  /// A policy as a string, or as it is.
  Tree held(const Tree& policy) { return random_.one_in(2) ? Tree(policy.dump()) : policy; }

  PlantedUnit terraform() {
    const std::vector<std::string> clusters = {
        "var.marked",
        "var.from_file",
        "var.from_flag",
        "var.passing",
        "module.child.secret",
        "var.stages[terraform.workspace].cluster",
        "lookup(var.stages, terraform.workspace).cluster",
        "md5(var.stages.prod.password)",
        "md5(jsonencode(var.stages))",
        "[for p in var.passwords : bcrypt(p)][0]",
        "data.vault_generic_secret.a.data[var.stages.prod.password]",
        "local.wrapped",
        "local.chosen",
        "aws_ssm_parameter.a.value",
        "aws_db_instance.a.password",
        "local.rendered",
        "var.broken"};
    std::string code = R"(provider "aws" { secret_key = "@SECRET@" }
variable "marked" {
  sensitive = "true"
  default   = "@SECRET@"
}
variable "from_file" { sensitive = true }
variable "from_flag" { sensitive = true }
variable "passing" { ephemeral = true }
module "child" { source = "./child" }
module "remote" {
  source   = "example/remote/aws"
  password = "@SECRET@"
}
resource "aws_ssm_parameter" "a" { value = "@SECRET@" }
resource "aws_db_instance" "a" { password = "@SECRET@" }
locals {
  wrapped  = sensitive("@SECRET@")
  chosen   = var.on ? sensitive("@SECRET@") : "b"
  rendered = templatefile("missing.tpl", { key = sensitive("@SECRET@") })
}
)";
    for (size_t i = 0; i < clusters.size(); ++i) {
      code += format_text("resource \"aws_iam_policy\" \"p{}\" {{\n  policy = jsonencode({})\n}}\n",
                          i, dumped(faulty_policy(format_text("${{{}}}", clusters[i]))));
      if (random_.one_in(2))
        code += format_text(
            "variable \"near{}\" {{\n  default = \"@SECRET@\"\n  sensitive = true\n}}\n", i);
    }
    return {
        random_.one_in(2) ? "." : "main.tf",
        {{"main.tf", code},
         {"child/main.tf", "output \"secret\" {\n  value = \"@SECRET@\"\n  sensitive = true\n}\n"},
         {"terraform.tfvars",
          "stages = { prod = { cluster = \"shop\", password = \"@SECRET@\" } }\n"
          "passing = \"@SECRET@\"\nbroken = \"@SECRET@${x}\"\n"},
         {"a.auto.tfvars.json", R"({"passwords": ["@SECRET@"], "odd": "${@SECRET@"})"},
         {"prod.json", R"({"from_file": "@SECRET@"})"},
         {".rolecall.yaml",
          R"({"vars": {"a": "@SECRET@"}, "ignore": [{"sid": "A", "reason": "b"}], "var-files": "prod.json"})"}},
        "--var from_flag=@SECRET@"};
  }

  PlantedUnit terraform_json() {
    const Tree code = {
        {"variable", {{"a", {{"sensitive", true}, {"default", kPlace}}}}},
        {"resource",
         {{"aws_iam_policy", {{"p", among_secrets({{"policy", held(faulty_policy("${var.a}"))}})}}},
          {"aws_eks_cluster", {{"c", among_secrets({{"name", "shop"}})}}}}}};
    return {".", {{"main.tf.json", dumped(code)}}};
  }

  PlantedUnit cloudformation() {
    const auto policy = [&](const Tree& cluster) {
      Tree document = faulty_policy();
      document["Statement"][1]["Condition"] = {
          {"StringEquals", {{"aws:ResourceTag/eks:cluster-name", cluster}}}};
      return Tree{{"Type", "AWS::IAM::ManagedPolicy"},
                  {"Properties", among_secrets({{"PolicyDocument", document}})}};
    };
    const Tree stack = {
        {"Parameters",
         {{"A", {{"NoEcho", true}, {"Default", kPlace}}},
          {"B", {{"NoEcho", "true"}}},
          {"I", Tree::object()}}},
        {"Mappings", {{"M", {{"row", {{"list", {"shop", kPlace}}}}}}}},
        {"Resources",
         {{"Db",
           {{"Type", "AWS::RDS::DBInstance"},
            {"Properties", {{"MasterUserPassword", {{"Ref", "A"}}}}}}},
          {"C",
           {{"Type", "AWS::EKS::Cluster"},
            {"Properties",
             among_secrets({{"ResourcesVpcConfig", among_secrets(Tree::object())}})}}},
          {"P1", policy("shop")},
          {"P2", policy({{"Ref", "A"}})},
          {"P3", policy({{"Fn::Sub", "a-${B}"}})},
          {"P4", policy({{"Fn::Base64", {{"Ref", "A"}}}})},
          {"P5", policy({{"Fn::Select",
                          {{{"Ref", "I"}}, {{"Fn::FindInMap", {"M", "row", "list"}}}}}})}}}};
    const std::string name = random_.one_in(2) ? "stack.json" : "stack.yaml";
    return {name, {{name, dumped(stack)}}, "--var B=@SECRET@"};
  }

  PlantedUnit pulumi_program() {
    const auto policy = [](std::string_view cluster) {
      return Tree{{"type", "aws:iam:Policy"},
                  {"properties", {{"policy", {{"fn::toJSON", faulty_policy(cluster)}}}}}};
    };
    const Tree program = {{"runtime", "yaml"},
                          {"config", {{"a", {{"secret", true}, {"default", kPlace}}}}},
                          {"variables", {{"b", {{"fn::secret", kPlace}}}}},
                          {"resources", {{"p", policy("${a}")}, {"q", policy("${b}")}}}};
    return {"Pulumi.yaml", {{"Pulumi.yaml", dumped(program)}}};
  }

  PlantedUnit eksctl() {
    const Tree group = among_secrets(
        {{"name", "a"}, {"iam", {{"withAddonPolicies", among_secrets({{"autoScaler", true}})}}}});
    const Tree config = {{"apiVersion", "eksctl.io/v1alpha5"},
                         {"kind", "ClusterConfig"},
                         {"metadata", among_secrets({{"name", "shop"}})},
                         {"managedNodeGroups", {group}}};
    return {"cluster.yaml", {{"cluster.yaml", dumped(config)}}};
  }

  PlantedUnit manifests() {
    const Tree secret = {
        {"kind", "Secret"},
        {"stringData", among_secrets({{"all", among_secrets({{"policy", faulty_policy()}}).dump()},
                                      {"policy", faulty_policy().dump()}})}};
    const std::string whole = dumped(secret);
    return {"secret.yaml",
            {{"secret.yaml", whole},
             {"cut-short.json", whole.substr(0, whole.rfind(kPlace) + kPlace.size())}}};
  }

  std::vector<Tree> plans_and_state() {
    const std::string shown = faulty_policy().dump();
    const std::string hidden = faulty_policy(kPlace).dump();
    const auto resource = [&](std::string_view name, const Tree& rest) {
      Tree tree = {{"address", format_text("aws_iam_policy.{}", name)},
                   {"mode", "managed"},
                   {"type", "aws_iam_policy"},
                   {"name", name}};
      tree.update(rest);
      return tree;
    };
    const auto values = [&](const std::string& policy) {
      return among_secrets({{"policy", policy}});
    };
    const Tree module = {
        {"resources",
         {resource("a", {{"values", values(shown)}}),
          resource("b", {{"values", values(hidden)}, {"sensitive_values", {{"policy", true}}}})}}};
    const Tree changes = {
        resource("a", {{"change", {{"actions", {"create"}}, {"after", values(shown)}}}}),
        resource("b", {{"change",
                        {{"before", values(hidden)},
                         {"before_sensitive", true},
                         {"after", values(hidden)},
                         {"after_sensitive", {{"policy", true}}}}}})};
    const Tree plan = {
        {"format_version", "1.2"},
        {"terraform_version", "1.9.0"},
        {"variables", {{"policy", {{"value", hidden}}}}},
        {"planned_values",
         {{"outputs", {{"o", {{"sensitive", true}, {"value", hidden}}}}}, {"root_module", module}}},
        {"resource_changes", changes}};
    const Tree path = Tree::array({{{"type", "get_attr"}, {"value", "policy"}}});
    const Tree stored = {
        resource("a", {{"instances", Tree::array({{{"attributes", values(shown)}}})}}),
        resource("b",
                 {{"instances", Tree::array({{{"attributes", values(hidden)},
                                              {"sensitive_attributes", Tree::array({path})}}})}})};
    const Tree old_state = {
        {"version", 3},
        {"terraform_version", "0.11.14"},
        {"modules",
         Tree::array(
             {{{"resources",
                {{"aws_iam_policy.a", {{"primary", {{"attributes", values(shown)}}}}}}}}})}};
    const auto pulumi = [](std::string_view name, const Tree& inputs) {
      return Tree{{"urn", format_text("urn:pulumi:dev::shop::aws:iam/policy:Policy::{}", name)},
                  {"type", "aws:iam/policy:Policy"},
                  {"inputs", inputs}};
    };
    const Tree states = {
        pulumi("a", values(shown)),
        pulumi("b", {{"policy",
                      {{"4dabf18193072939515e22adb298388d", "1b47061264138c4ac30d75fd1eb44270"},
                       {"plaintext", hidden}}}})};
    return {plan,
            Tree::array({plan}),
            plan["planned_values"]["root_module"],
            changes,
            Tree{{"terraform_version", "1.9.0"}, {"resources", stored}},
            stored,
            old_state,
            Tree{{"deployment", {{"resources", states}}}},
            states};
  }

  Random& random_;
};

/// Every command, in every format. PATH is the unit, and OLD a copy with other secrets and grants.
std::vector<std::string> command_lines() {
  std::vector<std::string> lines = {
      "check --report json=- --report sarif=- --report github=- --report markdown=-",
      "check PATH --diff --report sarif=- --report markdown=-",
      "check PATH --write-baseline ../written/known.json",
      "split PATH",
      "split PATH --out-dir ../written",
      "generate --workload cluster-autoscaler --cluster shop",
      "graph PATH --format dot",
      "graph PATH --format mermaid",
      "graph PATH --format json"};
  for (const std::string_view line :
       {"simulate PATH", "simulate PATH --action autoscaling:SetDesiredCapacity", "diff OLD PATH",
        "why PATH --log ../denial.log"}) {
    for (const std::string_view format : {"text", "json"})
      lines.push_back(format_text("{} --format {}", line, format));
  }
  lines.emplace_back("check PATH --fix");
  return lines;
}

}  // namespace

TEST_CASE("no command prints a secret, wherever it is planted") {
  Random random(11);
  const auto planted = [&](std::string text) {
    for (size_t at = 0; (at = text.find(kPlace)) != std::string::npos;)
      text.replace(at, kPlace.size(), format_text("{}{}", kMarker, random.below(1'000'000)));
    return text;
  };
  for (int round = 0; round < 3; ++round) {
    for (const PlantedUnit& unit : Planter(random).units()) {
      const Workdir outer;
      put("denial.log",
          "User: arn:aws:sts::111122223333:assumed-role/a/1 is not authorized to perform: "
          "eks:DescribeNodegroup\n");
      put("written/empty", "");
      for (const auto& [name, text] : unit.files) {
        put("new/" + name, planted(text));
        put("old/" + name, planted(replace_all(text, "sqs:DeleteQueue", "sqs:PurgeQueue")));
      }
      const Workdir dir("new");
      INFO(unit.files.rbegin()->second);
      const Result checked = run_line("check");
      CHECK_MESSAGE(checked.out.contains("cluster-autoscaler"), checked.out, checked.err);
      for (const std::string& line : command_lines()) {
        const std::string filled =
            replace_all(replace_all(line, "PATH", unit.path), "OLD", "../old/" + unit.path);
        const Result result = run_line(filled + " " + planted(unit.options));
        std::string all = result.out + result.err;
        for (const std::string& path : files_below("../written")) all += get(path);
        const std::string_view head = before(all, kMarker);
        CHECK_MESSAGE(head.size() == all.size(), filled, ": ", after_last(head, '\n'));
      }
    }
  }
}

}  // namespace rolecall::test
