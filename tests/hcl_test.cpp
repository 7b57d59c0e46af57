// HCL's syntax, and Terraform's expressions and functions.

#include "rolecall/syntax/hcl.h"

#include "../src/import/terraform/evaluator.h"
#include "random.h"
#include "rolecall/text/symbol.h"
#include "support.h"

namespace rolecall::test {
namespace {

/// As JSON, or "error".
std::string value_of(std::string_view expression) {
  const Source source("main.tf", std::string(expression));
  const Workspace workspace;
  Model model;
  terraform::Evaluation evaluation{workspace, model, ValueArena(source, nullptr)};
  const terraform::Module module;
  terraform::ModuleInstance instance(evaluation, module, nullptr, {});
  const Value value = instance.evaluate(hcl::parse_expression(source), nullptr);
  return value ? display(encode_json(value)) : "error";
}

bool is_hcl(std::string_view text) try {
  hcl::parse_file(Source("main.tf", std::string(text)));
  return true;
} catch (const SyntaxError&) {
  return false;
}

}  // namespace

TEST_CASE("expressions give what tofu console gives") {
  const std::string table = get(in_project("corpus/terraform-calls.tsv"));
  size_t rows = 0;
  for (std::string_view rest = table; !rest.empty(); rest = after(rest, "\n"), ++rows) {
    const std::string_view row = before(rest, "\n");
    INFO(std::string(row));
    CHECK(value_of(before(row, "\t")) == std::string(after(row, "\t")));
  }
  CHECK(rows > 100);
}

TEST_CASE("an unknown stays a symbol through text functions") {
  CHECK(value_of(R"(format("a/%s", var.name))") == R"("a/${var.name}")");
  CHECK(value_of(R"(join(":", ["a", var.name]))") == R"("a:${var.name}")");
  CHECK(value_of(R"(replace("https://${var.issuer}", "https://", ""))") == R"("${var.issuer}")");
  CHECK(value_of(R"("x-${var.name}" == "x-${var.name}")") == "true");
}

TEST_CASE("heredocs lose their common indent only when asked") {
  CHECK(value_of("<<-END\n    a\n\n      b\n    END\n") == R"("a\n\n  b\n")");
  CHECK(value_of("<<END\n  a\\n ${1}\nEND\n") == R"("  a\\n 1\n")");
}

TEST_CASE("the parser takes what HCL's specification allows, and no more") {
  for (const std::string_view text : {"",
                                      "a = 1",
                                      "a-b = 1\n",
                                      "é = 1\n",
                                      "a = 1\r\nb = 2\r\n",
                                      "b {}\n",
                                      "b \"x\" y { a = 1 }\n",
                                      "# a\n// b\n/* c\n */ a = /* d */ 1\n",
                                      "a = (1 +\n2)\n",
                                      "a = [\n1,\n2,\n]\n",
                                      "a = {\nb = 1\nc : 2,\n}\n",
                                      "a = f(\n1,\nx...\n)\n",
                                      "a = provider::p::f(1)\n",
                                      "a = x.0.y[*].z.*.w\n",
                                      "a = \"${\"${1}\"}\"\n",
                                      "a = \"${\n1\n}\"\n",
                                      "a = 1.5e-3\n",
                                      "a = {\nfor k, v in x :\nk => v...\nif v\n}\n",
                                      "a = <<X\nXY\nX\n",
                                      "for = 1\nif {}\n"}) {
    INFO(std::string(text));
    CHECK(is_hcl(text));
  }
  for (const std::string_view text :
       {"a =\n1\n", "a = 1 b = 2\n", "a = 1 +\n2\n", "a = \"b\nc\"\n", "a = 'b'\n", "a = \"\\q\"\n",
        "a = [1 2]\n", "b {\n", "b\n{}\n", "a = <<X\nb\n", "/* a", "a = \"%{ if x }\"\n",
        "a = \"%{ endfor }\"\n", "a = 1\na = 2\n", "a = x ? 1\n", "a = [for x in y]\n", "}\n"}) {
    INFO(std::string(text));
    CHECK_FALSE(is_hcl(text));
  }
}

TEST_CASE("damaged Terraform ends in findings, never in a crash") {
  Random random(7);
  const Workdir dir;
  for (const std::string& path : files_below(in_project("corpus/terraform"))) {
    if (!path.ends_with(".tf") || !path.contains("/bad/")) continue;
    const std::string whole = get(path);
    for (int round = 0; round < 12; ++round) {
      std::string text = whole;
      const std::string piece = text.substr(random.below(text.size()), random.below(20));
      const size_t at = random.below(text.size());
      put("main.tf", text.replace(at, random.below(6), piece));
      INFO(path, round);
      CHECK(run_line("check").status <= 1);
    }
  }
}

}  // namespace rolecall::test
