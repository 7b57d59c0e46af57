// No output holds a secret, and nothing in a checked tree reaches outside it.

#include <array>
#include <filesystem>

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kSecret = "hunter2";

/// A root module whose autoscaler policy has findings that name the cluster `cluster`.
std::string module_with_cluster(std::string_view cluster) {
  return format_text(
      "provider \"aws\" {{}}\nresource \"aws_iam_policy\" \"p\" {{\npolicy = jsonencode({})\n}}\n",
      replace_all(story(), "shop", format_text("${{{}}}", cluster)));
}

/// What `check` and `simulate` print about the working folder.
std::string printed() {
  std::string all;
  for (const std::string_view line : {"check", "check --format sarif", "simulate ."}) {
    const Result result = run_line(line);
    all += result.out + result.err;
  }
  return all;
}

}  // namespace

TEST_CASE("an unknown is named after its code, not after the values that went into it") {
  for (const std::string_view code : {"var.stages[terraform.workspace]", "sha256(var.seed)",
                                      "lookup(var.stages, terraform.workspace).cluster"}) {
    const Workdir dir;
    put("main.tf", module_with_cluster(code));
    put("terraform.tfvars",
        format_text(
            "seed = \"{0}\"\nstages = {{ prod = {{ cluster = \"a\", password = \"{0}\" }} }}\n",
            kSecret));
    INFO(printed());
    CHECK(printed().contains(format_text("${{{}}}", code)));
    CHECK_FALSE(printed().contains(kSecret));
  }
}

TEST_CASE("unknowns are equal if their inputs are, however they are spelt") {
  const auto entries = [](std::string_view first, std::string_view second) {
    const Workdir dir;
    put("main.tf", format_text(R"(locals {{ a = "x" }}
resource "aws_eks_access_entry" "e" {{
  for_each      = {{ one = {}, two = {} }}
  principal_arn = "arn:aws:iam::111122223333:role/${{md5(each.value)}}"
}}
)",
                               first, second));
    return verdict();
  };
  CHECK(entries("\"x\"", "local.a") == "error duplicate-access-entry");
  CHECK(entries("\"y\"", "local.a").empty());

  const std::string text = module_with_cluster("md5(local.a)") + "locals { a = \"one\" }\n";
  CHECK(diff_of("main.tf", text, "# moved\n" + text) == "equal");
  CHECK(diff_of("main.tf", text, replace_all(text, "\"one\"", "\"two\"")) == "unknown");
  const std::string marked = module_with_cluster("sensitive(\"one\")");
  CHECK(diff_of("main.tf", marked, "# moved\n" + marked) == "equal");
  CHECK(diff_of("main.tf", marked, replace_all(marked, "\"one\"", "\"two\"")) == "unknown");
}

TEST_CASE("strings are literal in a JSON variable file and in a JSON default") {
  const Workdir dir;
  put("main.tf", module_with_cluster("var.data"));
  const std::string clean = verdict();
  put("prod.json", R"({"data": "shop", "password": "x${hunter2", "%{": ["${a b}"]})");
  put("variables.tf.json", R"({"variable": {"other": {"default": "x${hunter2"}}})");
  CHECK(verdict("--var-file prod.json") == clean);
  put("terraform.tfvars.json", get("prod.json"));
  CHECK(verdict() == clean);
  CHECK(printed().contains("cluster-autoscaler/shop"));
  CHECK_FALSE(printed().contains(kSecret));
}

TEST_CASE("an excerpt and a fix show the policy, and not its neighbours on the line") {
  std::string line = story();
  std::erase(line, '\n');
  const std::string quoted = replace_all(line, "\"", "\\\"");
  for (const std::string& text :
       {format_text(R"({{"a": "{0}", "policy": {1}, "z": "{0}"}})", kSecret, line),
        format_text(R"({{"a": "{0}", "policy": "{1}", "z": "{0}"}})", kSecret, quoted),
        format_text(R"({{"held": "{{\"a\": \"{0}\", \"policy\": {1}}}"}})", kSecret, quoted)}) {
    const Workdir dir;
    put("values.json", text);
    const std::string out = run_line("check --report markdown=- --report sarif=-").out;
    INFO(out);
    CHECK(out.contains("DescribeNodegroup"));
    CHECK_FALSE(out.contains(kSecret));
  }
  const Workdir dir;
  put("main.tf",
      "resource \"aws_eks_access_entry\" \"e\" {\n  user_name = \"system:x\" # hunter2\n}\n");
  CHECK(run_line("check").out.contains("2 |   user_name = \"system:x\" ...\n"));
  for (const std::string_view broken :
       {"password = \"hunter2${\"", "password = 1\npassword = \"hunter2\""}) {
    put("main.tf", format_text("locals {{\n{}\n}}\n", broken));
    CHECK(run_line("check").out.contains("syntax-error"));
    CHECK_FALSE(run_line("check").out.contains(kSecret));
  }
}

TEST_CASE("a value is sensitive however Terraform lets that be spelt") {
  const auto variable = [](std::string_view mark) {
    return format_text("variable \"k\" {{\n{}\ndefault = \"{}\"\n}}\n", mark, kSecret);
  };
  const std::vector<std::array<std::string, 3>> spellings = {
      {"var.k", "k.tf", variable("sensitive = \"true\"")},
      {"var.k", "k.tf", variable("sensitive = (true)")},
      {"var.k", "k.tf", variable("sensitive = !false")},
      {"var.k", "k.tf", variable("sensitive = \"1\"")},
      {"var.k", "k.tf", variable("ephemeral = true")},
      {"var.k", "k.tf.json", R"({"variable": {"k": {"sensitive": "true", "default": "hunter2"}}})"},
      {"sensitive(\"hunter2\")", "k.tf", ""},
      {"local.k", "k.tf", "locals { k = var.on ? core::sensitive (\"hunter2\") : \"b\" }\n"},
      {"local.k", "k.tf.json", R"({"locals": {"k": "${md5(sensitive(\"hunter2\"))}"}})"},
      {"aws_ssm_parameter.k.value", "k.tf",
       "resource \"aws_ssm_parameter\" \"k\" { value = \"hunter2\" }\n"}};
  for (const auto& [code, path, text] : spellings) {
    const Workdir dir;
    put("main.tf", module_with_cluster(code));
    put(path, text);
    INFO(text, printed());
    CHECK(printed().contains("DescribeNodegroup"));
    CHECK_FALSE(printed().contains(kSecret));
  }
  const Workdir dir;
  put("main.tf", module_with_cluster("var.k") + variable("sensitive = \"false\""));
  CHECK(printed().contains(kSecret));
}

TEST_CASE("a plan or state in any shape is concealed, and its marks hold") {
  const std::string faulty =
      R"({"Statement": [{"Effect": "Permit", "Action": "s3:*", "Resource": "*"}]})";
  const std::string values = format_text(R"({{"password": "{0}", "policy": {1}, "hidden": {2}}})",
                                         kSecret, faulty, replace_all(faulty, "Permit", kSecret));
  for (
      const std::string& text :
      {format_text(
           R"({{"root_module": {{"resources": [{{"values": {}, "sensitive_values": {{"hidden": true}}}}]}}}})",
           values),
       format_text(R"([{{"change": {{"after": {}, "after_sensitive": {{"hidden": true}}}}}}])",
                   values),
       format_text(
           R"({{"attributes": {}, "sensitive_attributes": [[{{"type": "get_attr", "value": "hidden"}}]]}})",
           values)}) {
    const Workdir dir;
    put("part.json", text);
    CHECK(verdict() == "error invalid-policy");
    CHECK(run_line("check").out.contains("1 | \"Permit\"\n"));
  }
}

TEST_CASE("nothing in the checked tree makes rolecall read outside the repository") {
  const Workdir outer;
  const std::string notes = format_text("{{\"{}\": 1, {}", kSecret, story().substr(1));
  for (const std::string name : {"notes.json", "main.tf", "folder/policy.json"})
    put("outside/" + name, notes);
  put("repository/.git/notes.json", notes);
  const Workdir dir("repository");
  put("policy.json", story());
  const auto refuses = [](std::string_view line) {
    const Result result = run_line(line);
    INFO(line, result.out, result.err);
    CHECK(result.status == 2);
    CHECK(result.err.contains("repository"));
    CHECK_FALSE((result.out + result.err).contains(kSecret));
  };
  for (const std::string_view key :
       {"boundary: {}", "scp: [{}]", "resources: {}", "var-files: {}", "workload: {}",
        "baseline: {}", "roles: [{{files: [{}]}}]", "paths: [{{match: a, boundary: {}}}]"}) {
    for (const std::string_view path : {"../outside/notes.json", ".git/notes.json"}) {
      put(".rolecall.yaml", vformat_text(key, std::make_format_args(path)));
      refuses("check");
    }
  }
  put("../outside/boundary.json", policy({allow("s3:*")}));
  put(".rolecall.yaml", "boundary: ../outside/boundary.json\n");
  CHECK(verdict("--config .rolecall.yaml").contains("call-blocked"));

  namespace fs = std::filesystem;
  fs::remove(".rolecall.yaml");
  fs::create_symlink("../outside/notes.json", ".rolecall.yaml");
  refuses("check");
  fs::rename(".rolecall.yaml", "link.json");
  fs::create_directory_symlink("../outside/folder", "folder");
  fs::create_directory("module");
  fs::create_symlink("../../outside/main.tf", "module/main.tf");
  fs::create_symlink("../outside/notes.json", "policy-read.json");
  for (const std::string_view line :
       {"check --fix link.json", "check folder", "simulate folder/policy.json", "split module",
        "check --boundary link.json", "check --output link.json", "check --report json=folder/a",
        "check --write-baseline folder/known.json", "split policy.json --out-dir . --force"})
    refuses(line);
  CHECK(get("../outside/notes.json") == notes);

  put("main.tf", "resource \"aws_iam_role\" \"r\" { workload = \"../outside/notes.json\" }\n");
  CHECK(verdict("main.tf").empty());
}

TEST_CASE("a variable stays hidden if the file that declares it does not parse") {
  const Workdir dir;
  put("main.tf", module_with_cluster("var.k"));
  put("variables.tf", "variable \"k\" { sensitive = true }\nvariable \"b\" {\n");
  put("terraform.tfvars", "k = \"hunter2\"\n");
  CHECK(printed().contains("DescribeNodegroup"));
  CHECK_FALSE(printed().contains(kSecret));
}

TEST_CASE("neither a patch nor split shows a secret on a line near the policy") {
  std::string line = story();
  std::erase(line, '\n');
  const std::string policy_line = format_text("  policy = jsonencode({})\n", line);
  for (const std::string& text :
       {format_text("module \"m\" {{\n  source = \"./m\"\n  pw = \"hunter2\"\n{}}}\n", policy_line),
        format_text("locals {{\n  hidden = sensitive(local.pw)\n  pw = \"hunter2\"\n{}}}\n",
                    policy_line),
        format_text("locals {{\n  db_password = \"hunter2\"\n{}}}\n", policy_line)}) {
    const Workdir dir;
    put("main.tf", text);
    put("m/main.tf", "variable \"pw\" { sensitive = true }\n");
    for (const std::string_view command : {"check --diff", "split main.tf"}) {
      const Result result = run_line(command);
      INFO(text, result.out, result.err);
      CHECK(result.err.contains("secret"));
      CHECK_FALSE((result.out + result.err).contains(kSecret));
    }
    CHECK(run_line("check --fix").status == 0);
  }
}

}  // namespace rolecall::test
