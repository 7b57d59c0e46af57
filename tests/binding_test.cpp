// Which workload runs as which role, and at which release.

#include <array>
#include <utility>

#include "rolecall/fs/disk.h"
#include "rolecall/project/loader.h"
#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kNodeRole = R"(
resource "aws_iam_role" "node" {
  name                = "node"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy",
                         "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"]
}
)";

constexpr std::string_view kMailer = R"(
name: mailer
recognise: {all: ses:SendEmail}
add-ons: mail
calls:
  - action: [ses:SendEmail, ses:GetSendQuota, ec2:DescribeSubnets]
)";

/// A role whose policy is the file NAME.json.
std::string role(std::string_view name) {
  return format_text(R"(
resource "aws_iam_role" "{0}" {{ name = "{0}" }}
resource "aws_iam_role_policy" "{0}" {{
  role   = aws_iam_role.{0}.name
  policy = file("{0}.json")
}}
)",
                     name);
}

std::string chart(std::string_view version, std::string_view role = "") {
  const std::string values =
      format_text(R"(values = [yamlencode({{ serviceAccount = {{ annotations = {{
    "eks.amazonaws.com/role-arn" = aws_iam_role.{}.arn }} }} }})])",
                  role);
  return format_text(R"(
resource "helm_release" "v{}" {{
  chart   = "karpenter"
  version = "{}"
  {}
}}
)",
                     replace_all(version, ".", "_"), version, role.empty() ? "" : values);
}

/// Each role of main.tf with its workloads, as "role: workload release mode (evidence)".
std::string bindings(std::vector<std::string> workloads = {}) {
  const Disk disk;
  Project project({.paths = {"main.tf"}, .settings = {.workloads = std::move(workloads)}}, disk);
  const Unit unit = load_one(project, disk, project.inputs(), Grouping::OneRole);
  constexpr std::array kEvidence = {"policy", "deployment", "configuration"};
  std::vector<std::string> lines;
  for (const Role& each : unit.model.roles) {
    for (const WorkloadInstance& workload : each.workloads) {
      std::vector<std::string_view> words = {workload.profile->name, workload.release,
                                             workload.mode == nullptr ? "" : workload.mode->name};
      std::erase(words, "");
      lines.push_back(format_text("{}: {} ({})", each.name, joined(words, " "),
                                  kEvidence.at(std::to_underlying(workload.known_from))));
    }
  }
  std::ranges::sort(lines);
  return joined(lines, "; ");
}

TEST_CASE("each role gets the release of the chart that names it") {
  const Workdir dir;
  const std::string generated = run_line("generate --workload karpenter --cluster shop").out;
  put("blue.json", generated);
  put("green.json", generated);
  const std::string roles = role("blue") + role("green");
  put("main.tf", roles + chart("1.6.0", "blue") + chart("1.12.0", "green"));
  CHECK(bindings() == "blue: karpenter 1.6.0 (policy); green: karpenter 1.12.0 (policy)");
  put("main.tf", roles + chart("1.6.0", "blue") + chart("1.12.0") + chart("1.9.0"));
  CHECK(bindings() == "blue: karpenter 1.6.0 (policy); green: karpenter 1.9.0 (policy)");
  put("main.tf", roles);
  CHECK(bindings() == "blue: karpenter (policy); green: karpenter (policy)");
}

TEST_CASE("a named workload that has a role of its own is not put on another workload's") {
  const Workdir dir;
  put("volumes.json", policy({allow("s3:GetObject")}));
  put("main.tf", std::string(kNodeRole) + role("volumes") + R"(
resource "aws_eks_addon" "volumes" {
  addon_name               = "aws-ebs-csi-driver"
  service_account_role_arn = aws_iam_role.volumes.arn
}
resource "aws_eks_fargate_profile" "all" { pod_execution_role_arn = aws_iam_role.node.arn }
)");
  CHECK(bindings() == "node: node fargate (deployment); volumes: ebs-csi (deployment)");
  CHECK(bindings({"ebs-csi"}) ==
        "node: node fargate (deployment); volumes: ebs-csi (configuration)");
}

TEST_CASE("a user's profile is recognised across a repository, as a built-in one is") {
  const Workdir dir;
  put("mailer.yaml", kMailer);
  put("queue.yaml",
      "name: queue\nrecognise: {all: sqs:ReceiveMessage}\ncalls: [{action: [sqs:ReceiveMessage, "
      "sqs:DeleteMessage]}]");
  put("eks/main.tf", std::string(kNodeRole) + role("mail"));
  put("eks/mail.json", policy({allow("ses:SendEmail ec2:DescribeSubnets")}));
  put("worker/policy.json", policy({allow("sqs:ReceiveMessage", "arn:aws:sqs:*:*:jobs")}));
  put("other/policy.json", policy({allow("ec2:DescribeSubnets")}));
  const auto lacking = [](std::string_view args) {
    std::vector<std::string> paths;
    for (const Found& found : findings(args)) {
      if (found.rule == "call-not-granted") paths.push_back(found.path);
    }
    return joined(paths, " ");
  };
  CHECK(lacking("").empty());
  CHECK(lacking("--workload mailer.yaml") == "eks/mail.json");
  CHECK(lacking("--workload mailer.yaml other/policy.json") == "other/policy.json");
  CHECK(lacking("--workload mailer.yaml other/policy.json worker") == "other/policy.json");

  put(".rolecall.yaml", "workload: [mailer.yaml, queue.yaml]\n");
  CHECK(lacking("") == "eks/mail.json worker/policy.json");
  CHECK(lacking("other/policy.json").empty());
  put(".rolecall.yaml",
      "workload: [mailer.yaml, queue.yaml]\npaths:\n"
      "  - {match: other/, workload: mailer.yaml}\n  - {match: eks/, workload: node}\n");
  CHECK(said_by("call-not-granted", "eks").contains("ses:GetSendQuota"));
  CHECK(lacking("other") == "other/policy.json");
}

TEST_CASE("a user's profile is bound by its add-on") {
  const Workdir dir;
  put("mailer.yaml", kMailer);
  put(".rolecall.yaml", "workload: mailer.yaml\n");
  put("mail.json", policy({allow("s3:GetObject")}));
  put("main.tf", role("mail") + R"(
resource "aws_eks_addon" "mail" {
  addon_name               = "mail"
  service_account_role_arn = aws_iam_role.mail.arn
})");
  CHECK(bindings() == "mail: mailer (deployment)");
  put("mailer.yaml", replace_all(kMailer, "add-ons: mail", "add-ons: aws-ebs-csi-driver"));
  put("main.tf", replace_all(get("main.tf"), "addon_name               = \"mail\"",
                             "addon_name = \"aws-ebs-csi-driver\""));
  CHECK(bindings() == "mail: ebs-csi (deployment); mail: mailer (deployment)");
}

TEST_CASE("the configuration's own profile keeps its release when a flag names another workload") {
  const Workdir dir;
  put("mailer.yaml", format_text("{}  - {{action: ses:GetAccount, since: '2.0'}}\n", kMailer));
  put("policy.json", policy({allow("ses:SendEmail")}));
  put(".rolecall.yaml", "workload: mailer.yaml\n");
  CHECK(said_by("call-not-granted", "--workload node").contains("ses:GetAccount"));
  put(".rolecall.yaml", "workload: mailer.yaml\nworkload-version: '1.0'\n");
  CHECK_FALSE(said_by("call-not-granted", "--workload node").contains("ses:GetAccount"));
}

TEST_CASE("a profile under paths is read with the configuration, even if no file matches") {
  const Workdir dir;
  put("iam/policy.json", policy({allow("sqs:ListQueues")}));
  put(".rolecall.yaml", "paths: [{match: other/, workload: mailer.yaml}]\n");
  put("mailer.yaml", kMailer);
  CHECK(run_line("check iam --workload-version mailer=1.0").status == 0);
  put("mailer.yaml", "name: mailer\n");
  CHECK(run_line("check iam").err.contains("mailer.yaml:1"));
}

TEST_CASE("a profile that only forbids calls applies to every role of a module") {
  const Workdir dir;
  put("team.yaml", "name: team\ndenied: [{action: s3:PutObject, on: 'arn:aws:s3:::vault/x'}]\n");
  put("writer.json", policy({allow("s3:PutObject", "arn:aws:s3:::vault/*")}));
  put("reader.json", policy({allow("s3:GetObject", "arn:aws:s3:::vault/*")}));
  put("main.tf", role("writer") + role("reader"));
  CHECK(verdict("--workload team.yaml") == "error forbidden-call");
}

TEST_CASE("diff points at the role's own attachment of an AWS policy that two roles share") {
  const Workdir dir;
  const std::string first = replace_all(kNodeRole, "\"node\"", "\"first\"");
  put("old/main.tf", first + replace_all(kNodeRole, "AmazonEC2ContainerRegistryPullOnly",
                                         "AmazonEKSWorkerNodePolicy"));
  put("new/main.tf", first + std::string(kNodeRole));
  const std::string out = run_line("diff old new").out;
  CHECK(out.contains("new/main.tf:11"));
  CHECK_FALSE(out.contains("new/main.tf:5"));
}

TEST_CASE("the advised generate command works for a user's profile") {
  const Workdir dir;
  put("profiles/mailer.yaml", kMailer);
  put("policy.json", policy({allow("ses:SendEmail")}));
  const std::string said = said_by("call-not-granted", "--workload profiles/mailer.yaml");
  const std::string_view command = before(after(said, "; rolecall "), " prints");
  CHECK(run_line(format_text("{} --cluster shop", command)).out.contains("ses:GetSendQuota"));
}

}  // namespace

}  // namespace rolecall::test
