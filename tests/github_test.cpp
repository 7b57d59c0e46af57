// SARIF, annotations, the step summary and the action's script.

#include "support.h"

namespace rolecall::test {
namespace {

const Value& first_result(const Parsed& log) {
  return log["runs"].items()[0]["results"].items()[0];
}

const Value& first_place(const Parsed& log) {
  return first_result(log)["locations"].items()[0]["physicalLocation"];
}

void check_required_fields(const Parsed& log) {
  CHECK(log["version"].text == "2.1.0");
  CHECK_FALSE(log["$schema"].text.empty());
  const Value& run = log["runs"].items()[0];
  for (const Value& rule : run["tool"]["driver"]["rules"].items()) {
    INFO(rule["id"].text);
    for (const std::string_view key : {"shortDescription", "fullDescription", "help"})
      CHECK_FALSE(rule[key]["text"].text.empty());
    CHECK(rule["fullDescription"]["text"].text.size() <= 1024);
  }
  for (const Value& result : run["results"].items()) {
    CHECK_FALSE(result["message"]["text"].text.empty());
    CHECK_FALSE(result["partialFingerprints"].items().empty());
    CHECK(result["locations"].items()[0]["physicalLocation"]["region"].items().size() == 4);
  }
}

/// Runs a step of the action, with the program already in its cache.
Result action(std::string_view inputs, std::string_view step = "check") {
  return shell(
      format_text("mkdir -p .tmp/rolecall-program && ln -sf \"$(command -v rolecall)\" "
                  ".tmp/rolecall-program/ && rm -f .out && "
                  "RUNNER_TEMP=$PWD/.tmp RUNNER_OS=Linux RUNNER_ARCH=X64 GITHUB_OUTPUT=.out "
                  "GITHUB_STEP_SUMMARY=.summary {} '{}' {}",
                  inputs, in_project("tools/action"), step));
}

std::string action_output(std::string_view name) {
  return std::string(before(after(get(".out"), format_text("{}=", name)), "\n"));
}

}  // namespace

TEST_CASE(
    "SARIF paths start at the repository, columns are UTF-16, and fingerprints outlive a move") {
  const Workdir dir;
  put(".git/HEAD", "");
  const std::string text =
      R"({"Version": "2012-10-17", "Id": "😀", "Statement": {"Effect": "Allow", "Action": "ec2:DescribeImage", "Resource": "*"}})";
  put("my iam/policy.json", text);
  const Workdir below("my iam");
  const Parsed log(run_line("check --format sarif").out);
  check_required_fields(log);
  CHECK(first_place(log)["artifactLocation"]["uri"].text == "my%20iam/policy.json");
  CHECK(first_place(log)["region"]["startColumn"].text == std::to_string(text.find("\"ec2") - 1));
  put("policy.json", replace_all(text, ", ", ",\n  "));
  const Parsed moved(run_line("check --format sarif").out);
  CHECK(first_result(moved)["partialFingerprints"].span.text() ==
        first_result(log)["partialFingerprints"].span.text());
}

TEST_CASE("text from files and their names stays text in every output") {
  const Workdir dir;
  const std::string attack = R"(\n::error::x ##[error]y \u001b[2J <img src=x> [a](http://b) | ```)";
  put("a\n::error::b,c<i>\x1b.json", replace_all(story(), "/shop", "/" + attack));
  for (const std::string_view format : {"text", "json", "sarif", "github", "markdown"}) {
    INFO(format);
    const Result result = run_line(format_text("check --format {}", format));
    CHECK(result.status == 1);
    CHECK_FALSE(result.out.contains("\x1b"));
    CHECK_FALSE(result.out.contains("##[e"));
    for (const std::string_view line : split(result.out, '\n'))
      CHECK_FALSE(trim(line).starts_with("::error::"));
  }
  const std::string markdown = run_line("check --format markdown").out;
  const std::string prose =
      std::string(before(markdown, "````diff")).append(after(markdown, "\n````\n"));
  for (const std::string_view markup : {"<img", "<i>", "[a]", "http://", "```"})
    CHECK_MESSAGE(!prose.contains(markup), markup);
}

TEST_CASE("the action gives SARIF, annotations, a summary and the status from one run") {
  const Workdir dir;
  put("my iam/policy.json", story());
  put("sound/policy.json", autoscaler("*", kOwned));
  const Result result = action("INPUT_PATHS='my iam' INPUT_ARGS='--cluster \"shop\"'");
  CHECK(result.status == 0);  // so that the upload is not skipped
  CHECK(result.out.contains("::warning file=my iam/policy.json,line="));
  CHECK(action_output("status") == "1");
  check_required_fields(Parsed(get(action_output("sarif-file"))));
  for (const std::string_view part :
       {"Roll call for cluster-autoscaler", "```diff", "eks:DescribeNodegroup"})
    CHECK(get(".summary").contains(part));
  CHECK(action("STATUS=1", "finish").status == 1);

  action("INPUT_PATHS=sound");
  CHECK(action_output("status") == "0");
  action("INPUT_FAIL_ON=never");
  CHECK(action_output("status") == "0");
  action("INPUT_PATHS='$(touch run)' INPUT_ARGS='--cluster `touch run`'");
  CHECK(get(".out") == "status=2\n");
  CHECK(shell("test -e run").status == 1);
  action("", "key");
  CHECK(action_output("key").starts_with("rolecall-Linux-X64-"));
}

TEST_CASE("on a pull request, the action lists access changes and can gate on them") {
  const Workdir dir;
  put(".gitignore", ".tmp\n.out\n.summary\n");
  put("iam/old.json", story());
  commit_all();
  put("queue/new.json", policy({allow("sqs:SendMessage", "arn:aws:sqs:eu-west-1:111122223333:a")}));
  const std::string request = "BASE_COMMIT=HEAD INPUT_ARGS='--fail-on warning --region eu-west-1' ";
  action(request);
  CHECK(action_output("status") == "1");
  CHECK(action_output("relation") == "wider");
  CHECK(get(".summary").contains("- Gains: sqs:SendMessage"));
  action(request + "INPUT_ONLY_NEW_FINDINGS=true");
  CHECK(action_output("status") == "0");
  action(request + "INPUT_ONLY_NEW_FINDINGS=true INPUT_FAIL_ON_NEW_ACCESS=true");
  CHECK(action_output("status") == "1");
}

TEST_CASE("the action fetches the base of a merge commit that was checked out without history") {
  const Workdir dir;
  {
    put("origin/p.json", policy({allow("s3:GetObject")}));
    const Workdir origin("origin");
    commit_all();
    REQUIRE(shell("git branch base").status == 0);
    put("p.json", policy({allow("s3:GetObject s3:PutObject")}));
    commit_all();
    REQUIRE(shell("git branch change && git reset -q --hard base && git -c user.name=test -c "
                  "user.email=test@example.com merge -q --no-ff change -m merge")
                .status == 0);
  }
  REQUIRE(shell("git clone -q --depth 1 file://$PWD/origin clone").status == 0);
  const Workdir clone("clone");
  action("BASE_COMMIT=stale GITHUB_SHA=$(git rev-parse HEAD) GITHUB_REF=refs/pull/1/merge");
  CHECK(action_output("relation") == "wider");
}

}  // namespace rolecall::test
