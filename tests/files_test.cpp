// Files as people save them, and file systems as they fail.

#include <sys/stat.h>

#include <array>
#include <filesystem>

#include "support.h"

namespace rolecall::test {
namespace {

struct Sample {
  std::string name;
  std::string text;
};

std::vector<Sample> samples() {
  std::vector<Sample> all;
  for (const std::string_view path :
       {"autoscaler/ca-three-reads-under-aws-resource-tag/bad/policy.json",
        "templates/cfn-endpoint-left-to-defaults/bad/template.yaml",
        "templates/eksctl-endpoint-cidrs-shut-out-nodes/bad/cluster.yaml",
        "templates/tfplan-bootstrap-admin-omitted/bad/plan.json",
        "terraform/tf-autoscaler-nodegroup-tag-condition/bad/main.tf"})
    all.push_back(
        {std::string(after_last(path, '/')), get(in_project(format_text("corpus/{}", path)))});
  return all;
}

/// Each finding of a walk that meets this one file.
std::string places_in(const std::string& name, const std::string& text) {
  const Workdir dir;
  put(name, text);
  std::string places;
  for (const Found& found : findings())
    places += format_text("{}:{} {}\n", found.line, found.column,
                          found.rule == "syntax-error" ? found.text : found.rule);
  return places;
}

std::string as_utf16(std::string_view ascii) {
  std::string wide = "\xFF\xFE";
  for (const char c : ascii) wide.append({c, '\0'});
  return wide;
}

}  // namespace

TEST_CASE("however a file is saved or named, its findings are at the same places") {
  for (const auto& [name, text] : samples()) {
    INFO(name);
    const std::string clean = places_in(name, text);
    CHECK_FALSE(clean.empty());
    CHECK(places_in(name, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n")) == clean);
    CHECK(places_in("-a b[1]*é#%:.yaml/" + name, text) == clean);
    const std::string stem(before(name, "."));
    std::string upper(after(name, "."));
    for (char& c : upper) c = static_cast<char>(c - 'a' + 'A');
    CHECK(places_in(format_text("{}.{}", stem, upper), text) == clean);
    if (!name.ends_with(".tf")) CHECK(places_in(stem, text) == clean);
  }
}

TEST_CASE("columns count characters, in minified text too") {
  const std::string text =
      R"({"Id":"VALUE","Version":"2012-10-17","Statement":{"Effect":"Allow","Resource":"*",)"
      "\t\"Action\":\"s3:GetObjct\"}}";
  CHECK(places_in("p.json", replace_all(text, "VALUE", "支付😀")) ==
        places_in("p.json", replace_all(text, "VALUE", "abc")));
  CHECK(places_in("p.json", text)
            .contains(format_text("1:{} unknown-action", text.find("\"s3:") + 1)));
}

TEST_CASE("a typing mistake in any format gets a message that names it") {
  for (const auto& [name, text] : samples()) {
    INFO(name);
    CHECK(places_in(name, as_utf16(text).substr(2)).contains("UTF-16"));
    CHECK(places_in(name, "```\n" + text + "```\n").contains("code fence"));
    CHECK(places_in(name, "<<<<<<< HEAD\n" + text + "=======\n").contains("merge conflict"));
    if (text.contains("\n "))
      CHECK(places_in(name, replace_all(text, "\n ", "\n\u00A0")).contains("no-break space"));
  }
  CHECK(places_in("policy", "```json\n" + story()).contains("code fence"));
  CHECK(places_in("main.tf", "locals {\ra = 1\rb = 2\r}\r").contains("CR alone"));
}

TEST_CASE("what PowerShell redirected is read like UTF-8, unless Terraform would refuse it") {
  for (const auto& [name, text] : samples()) {
    INFO(name);
    const std::string wide = as_utf16(replace_all(text, "\n", "\r\n"));
    const std::string big_endian =
        "\xFE\xFF" + std::string(1, '\0') + wide.substr(2, wide.size() - 3);
    for (const std::string& saved : {wide, big_endian}) {
      CHECK((name.ends_with(".tf") ? places_in(name, saved).contains("UTF-16")
                                   : places_in(name, saved) == places_in(name, text)));
    }
  }
  CHECK(places_in("policy", as_utf16(story())) == places_in("policy", story()));

  const Workdir dir;
  put("policy.json", as_utf16(story()));
  run_line("check --fix");
  CHECK(get("policy.json") == as_utf16(story()));
  // The emoji's two halves lie on either side of the first 64 KiB.
  const std::string padding = as_utf16(std::string(32'766, '\n'));
  put("pod.log", padding + std::string("\x3D\xD8\x00\xDE", 4) +
                     as_utf16("\nUser: arn:aws:sts::111122223333:assumed-role/a/1 is not "
                              "authorized to perform: eks:DescribeNodegroup\n")
                         .substr(2));
  CHECK(run_line("why policy.json --log pod.log").out.contains("denied: eks:DescribeNodegroup"));
  put("main.tf", "resource \"aws_iam_policy\" \"p\" { policy = file(\"policy.json\") }\n");
  CHECK(said_by("syntax-error").contains("UTF-16, which Terraform refuses"));
}

TEST_CASE("prose that quotes a policy is listed as not read") {
  const Workdir dir;
  put("NOTES", "Attach this:\n" + story());
  const Result result = run_line("check");
  CHECK(result.status == 0);
  CHECK(result.out.contains("skipped NOTES: it seems to hold a policy"));
}

TEST_CASE("a limit fails a walk, unless the file shows no policy") {
  const Workdir dir;
  put("data.json", std::string(5000, '['));
  CHECK(run_line("check").status == 0);
  put("deep.json", story().substr(0, story().find(']')) + "," + std::string(5000, '['));
  put("sound.json", story());
  const Result result = run_line("check");
  CHECK(result.status == 2);
  CHECK(result.err.contains("limit of 200 levels"));
  CHECK(result.out.contains("sound.json"));

  std::string commas = R"({"Statement": [)";
  commas.resize(11'000'000, ',');
  put("wide.json", commas);
  CHECK(run_line("check wide.json").err.contains("limit of 10 million"));
}

TEST_CASE("pipes, loops and full disks end the run") {
  const Workdir dir;
  put("policy.json", story());
  REQUIRE(mkfifo("pipe.json", 0600) == 0);
  std::filesystem::create_symlink("loop.json", "loop.json");
  CHECK(verdict() == verdict("policy.json"));
  CHECK(run_line("check pipe.json").err.contains("a pipe that nothing writes to"));
  CHECK(run_line("check loop.json").err.contains("symbolic links"));

  const std::string program = format_text("'{}/rolecall'", ROLECALL_BUILD);
  CHECK(shell(program + " check policy.json >/dev/full").status == 2);
  CHECK(shell(program + " check policy.json >&-").status == 2);
}

TEST_CASE("an empty path is refused, and does not stand for the working folder") {
  const Workdir dir;
  put("policy.json", story());
  const Result result = run({"check", "--fix", ""});
  CHECK(result.status == 2);
  CHECK(result.err.contains("a path is empty"));
  CHECK(get("policy.json") == story());
}

}  // namespace rolecall::test
