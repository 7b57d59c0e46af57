// A gate does not pass on input that it could not read.

#include <unistd.h>

#include <filesystem>

#include "support.h"

namespace rolecall::test {
namespace {

constexpr std::string_view kRole = "Resources:\n  R: {Type: AWS::IAM::Role}\n";

bool is_skipped_as_template(const std::string& name, const std::string& text) {
  const Workdir dir;
  put(name, text);
  const Result result = run_line("check " + name);
  const bool skipped = has(result.out, "until it is rendered");
  CHECK(result.status == (skipped ? 0 : 1));
  return skipped;
}

}  // namespace

TEST_CASE("a tag inside a string does not make a broken file a template") {
  for (const std::string_view string :
       {"a: \"{{ .Pod }} %{x} {% y %}\"\n", "a: Alerts for {{ .Pod }}\n", "# {{ if .On }}\n",
        "a: |\n  {{ range .Alerts }}\n\n  b: {{ end }}\n", "a:\n- b: !Sub >-\n    {{ .Pod }}\n"}) {
    INFO(string);
    CHECK_FALSE(is_skipped_as_template("t.yaml", say("{}{}<<<<<<< ours\n  b: [\n", string, kRole)));
    CHECK_FALSE(is_skipped_as_template("t.yaml", say("{}{} b: c: d\n", string, kRole)));
  }
  const std::string plan = R"({"terraform_version": "1.9.0", "a": {"b": "{{ .Pod }} %{x}"}})";
  CHECK_FALSE(is_skipped_as_template("plan.json", "[command]terraform show\n" + plan));
  CHECK_FALSE(is_skipped_as_template("plan.json", plan.substr(0, plan.size() - 1)));

  for (const std::string_view tag :
       {"{{- if .On }}\n", "a: {{ .Name }}\n", "a:\n  - {{ .Name }}\n", "{% if on %}\n",
        "a: \"{{ include \"name\" . }}\"\n", "a: |\n  b\n{{ end }}\n", "%{ for a in b ~}\n"}) {
    INFO(tag);
    CHECK(is_skipped_as_template("t.yaml", say("{}{}", tag, kRole)));
  }
  CHECK(is_skipped_as_template("p.json", replace_all(story(), "[\n    {", "[ %{ if on }\n    {")));
}

}  // namespace rolecall::test
