// A gate does not pass on input that it could not read.

#include <unistd.h>

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kRole = "Resources:\n  R: {Type: AWS::IAM::Role}\n";

bool is_skipped_as_template(const std::string& name, const std::string& text) {
  const Workdir dir;
  put(name, text);
  const Result result = run_line("check " + name);
  const bool skipped = result.out.contains("until it is rendered");
  CHECK(result.status == (skipped ? 0 : 1));
  return skipped;
}

}  // namespace

TEST_CASE("a tag inside a string does not make a broken file a template") {
  for (const std::string_view string :
       {"a: \"{{ .Pod }} %{x} {% y %}\"\n", "Fn::Base64: &a !Sub |\n  {% for a in b %}\n",
        "'a b': \"Runs\n  {{ it }} there\"\n", "a: Alerts for {{ .Pod }}\n", "# {{ if .On }}\n",
        "a: |\n  {{ range .Alerts }}\n\n  b: {{ end }}\n", "a:\n- b: !Sub >-\n    {{ .Pod }}\n"}) {
    INFO(string);
    CHECK_FALSE(
        is_skipped_as_template("t.yaml", format_text("{}{}<<<<<<< ours\n  b: [\n", string, kRole)));
    CHECK_FALSE(is_skipped_as_template("t.yaml", format_text("{}{} b: c: d\n", string, kRole)));
  }
  const std::string plan = R"({"terraform_version": "1.9.0", "a": {"b": "{{ .Pod }} %{x}"}})";
  CHECK_FALSE(is_skipped_as_template("plan.json", "[command]terraform show\n" + plan));
  CHECK_FALSE(is_skipped_as_template("plan.json", plan.substr(0, plan.size() - 1)));

  for (const std::string_view tag :
       {"{{- if .On }}\n", "a: {{ .Name }}\n", "a:\n  - {{ .Name }}\n", "{% if on %}\n",
        "a: \"{{ include \"name\" . }}\"\n", "a: |\n  b\n{{ end }}\n", "%{ for a in b ~}\n"}) {
    INFO(tag);
    CHECK(is_skipped_as_template("t.yaml", format_text("{}{}", tag, kRole)));
  }
  CHECK_FALSE(is_skipped_as_template("p.json", replace_all(story(), "[\n    {", "[\n{{")));
  CHECK(is_skipped_as_template("p.yaml",
                               "policy: |\n  {\"Statement\": [{\"Effect\": \"Allow\", \"Action\": "
                               "[\n  {{- range .A }}\n  \"a\",\n  {{- end }}\n  \"b\"]}]}\n"));
  CHECK(is_skipped_as_template("p.json", replace_all(story(), "[\n    {", "[ %{ if on }\n    {")));
}

TEST_CASE("a plan in the wrong form, or an empty pipe, exits 2 and says what to give") {
  const Workdir dir;
  put("tfplan", std::string("PK\3\4\x14\0\x08\0", 8) + "tfplan");
  put("saved.json", get("tfplan"));
  put("log.json", R"({"@level":"info","@message":"OpenTofu 1.11.5","@module":"tofu.ui"})"
                  "\n{}\n");
  put("plan.txt",
      "\nTerraform will perform the following actions:\n\n  # aws_iam_role.a will be created\n");
  for (const std::string_view command :
       {"rolecall check tfplan", "rolecall check saved.json", "rolecall check log.json",
        "rolecall check plan.txt", "rolecall check - <log.json", "rolecall graph tfplan",
        "rolecall simulate log.json", "rolecall split tfplan", "rolecall check - </dev/null",
        "echo | rolecall check --stdin-filename a.tf", "true | rolecall check /dev/stdin"}) {
    const Result result = shell(std::string(command));
    INFO(command, result.out);
    CHECK(result.status == 2);
    CHECK(result.out.contains("terraform show -json"));
  }
  CHECK(shell("rolecall simulate --batch - </dev/null").status == 2);
  CHECK(shell("echo no such plan | rolecall check -").status == 2);
  CHECK(run_line("check").out.contains("skipped saved.json and tfplan: it is a binary plan"));

  // A hook passes every staged file.
  put("package.json", R"({"name": "shop"})");
  put("values.yaml", "");
  CHECK(run_line("check package.json values.yaml").status == 0);
  for (const std::string_view text :
       {"", R"({"format_version":"1.0"})",
        R"({"format_version": "1.2", "planned_values": {}, "errored": true})",
        R"({"meta": {}, "encrypted_data": "AA==", "encryption_version": "v0"})",
        "Initializing...\n12:00 STDOUT {\"@level\":\"info\",\"@module\":\"terraform.ui\"}\n",
        "[\n{\n\"@module\": \"terraform.ui\"}]"}) {
    put("out.json", text);
    CHECK_MESSAGE(run_line("check out.json").status == 2, text);
    const Result hook = run_line("check --force-exclude out.json saved.json");
    CHECK_MESSAGE(hook.status == 0, text);
    CHECK(hook.out.contains("out.json"));
  }
}

TEST_CASE("a file or a folder that cannot be read fails the run, and the rest is still checked") {
  const Workdir dir;
  put("open/policy.json", story());
  put("root/main.tf", "module \"m\" { source = \"../folder\" }\n");
  put("folder/main.tf", "");
  put("file/a.json", "{}");
  REQUIRE(shell("chmod 0 folder file/a.json").status == 0);
  // Root may read anything, unless it gives up that right.
  const std::string_view limited =
      getuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " : "";
  for (const std::string_view path : {"file", "root", "."}) {
    const Result result = shell(format_text("{}rolecall check open {}", limited, path));
    INFO(path, result.out);
    CHECK(result.status == 2);
    CHECK(result.out.contains("Permission denied"));
    CHECK(result.out.contains("open/policy.json:"));
  }
  put(".rolecall.yaml", "exclude: [folder/, file/, root/]\n");
  CHECK(shell(format_text("{}rolecall check", limited)).status == 1);
  shell("chmod 700 folder");
}

}  // namespace rolecall::test
