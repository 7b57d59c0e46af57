// The JSON and YAML parsers: spans, error messages, placeholders and limits.

#include "rolecall/syntax/parse.h"
#include "support.h"

namespace rolecall::test {
namespace {

std::string fault_in(const std::string& text) {
  const Source source("test.json", text);
  try {
    parse_json(source);
  } catch (const SyntaxError& error) {
    const Position at = source.position(error.span.begin);
    return format_text("{}:{} {}", at.line, at.column, error.what());
  }
  return "none";
}

}  // namespace

TEST_CASE("each JSON value and key spans its own text") {
  const Parsed json(
      "\xEF\xBB\xBF { \"a\" : [ -1.5e3,true , null,\"x\\\"\\u00e9\\\\\", \"\", \"é\" "
      "],\r\n\t\"b\\n\":{},\"c\":7}");
  std::vector<std::string_view> spans;
  for (const Value& item : json["a"].items()) spans.push_back(item.span.text());
  CHECK(joined(spans, "|") == R"(-1.5e3|true|null|"x\"\u00e9\\"|""|"é")");
  CHECK(json["a"].items()[3].text == "x\"é\\");
  CHECK(json["b\n"].span.text() == "{}");
  CHECK(json["b\n"].key_span().text() == R"("b\n")");
  CHECK(json["c"].span.text() == "7");
}

TEST_CASE("a JSON fault names its place and its cause") {
  CHECK(fault_in("[1,\n 2,\n]") == "2:3 JSON does not allow a trailing comma");
  CHECK(fault_in("{\n // x\n}") == "2:2 JSON does not allow comments");
  CHECK(fault_in(R"(["a" "b"])") == "1:6 a comma is missing before this");
  CHECK(fault_in("{a: 1}") == "1:2 expected a key in double quotes");
  CHECK(fault_in(" ") == "1:1 the file is empty");
  CHECK(fault_in("[1 2]").contains("1:4"));
  CHECK(fault_in("{“a”: 1}").contains("1:2 a curly quote"));
  CHECK(fault_in("{'a': 1}").contains("double quotes"));
  CHECK(fault_in("```json\n{}").contains("code fence"));
  CHECK(fault_in("[\"a\n]").contains("not closed"));
  CHECK(fault_in("[\"\xE9\"]").contains("not UTF-8"));
  CHECK(fault_in("{\"a\": [1").contains("ends before"));
  CHECK(fault_in("{} {}").contains("more text"));
  CHECK(fault_in(std::string("{}\0x", 4)).contains("NUL"));
  CHECK(fault_in(std::string("{\0}\0", 4)).contains("UTF-16"));
  CHECK(fault_in(std::string(100'000, '[')).contains("limit"));
}

TEST_CASE("columns count characters, on long lines too") {
  const Source source("a", "\xEF\xBB\xBF😀é\r\n" + std::string(5000, 'x') + "y");
  CHECK(source.position(9) == Position{1, 3, 4});
  CHECK(source.position(5011) == Position{2, 5001, 5001});
}

TEST_CASE("a bare placeholder is an unknown value") {
  const Source source("a", R"({"a": ${jsonencode({b = "c"})}, "d": [{{ .E }}], "f": "${g["h"]}"})");
  const Value root = parse_json_template(source);
  CHECK(root["a"].is_unknown());
  CHECK(root["d"].items()[0].span.text() == "{{ .E }}");
  CHECK(root["f"].text == R"(${g["h"]})");
}

TEST_CASE("YAML gives the same tree, with byte spans, aliases and merges") {
  const Source source(
      "a", "é: &base\n  x: [1, 'two']\n  y: no\nb:\n  <<: *base\n  y: !Ref Z\n---\n- 012\n");
  const std::vector<Value> documents = parse_yaml(source);
  REQUIRE(documents.size() == 2);
  CHECK(documents[0]["é"].span.text() == "&base\n  x: [1, 'two']\n  y: no");
  CHECK(documents[0]["b"]["x"].items()[1].span.text() == "'two'");
  CHECK(documents[0]["b"]["y"].is_unknown());
  CHECK(documents[1].items()[0].is_string());
}

TEST_CASE("YAML that would blow up is refused") {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) bomb += format_text("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  CHECK_THROWS_AS(parse_yaml(Source("a", bomb)), LimitError);
  CHECK_THROWS_AS(parse_yaml(Source("a", std::string(50'000, '['))), LimitError);
  CHECK_THROWS_AS(parse_yaml(Source("a", "a: &a [*a]")), SyntaxError);
}

}  // namespace rolecall::test
