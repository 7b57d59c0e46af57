// No file that rolecall writes costs the user anything.

#include <filesystem>

#include "rolecall/fs/write.h"
#include "support.h"

namespace rolecall::test {

TEST_CASE("a report to standard output or another descriptor is added to the log") {
  const Workdir dir;
  put("policy.json", story());
  for (const std::string_view command :
       {"{ echo first; rolecall check policy.json --report json=/dev/stdout; echo last; } >log",
        "echo first >log; rolecall check policy.json --report json=/dev/stderr 2>>log; echo last "
        ">>log",
        "{ echo first >&3; rolecall check policy.json --report json=/dev/fd/3; echo last >&3; } "
        "3>log",
        "{ echo first; rolecall check policy.json --report json=/dev/stdout; echo last; } | cat "
        ">log"}) {
    shell(std::string(command));
    INFO(command);
    CHECK(get("log").starts_with("first\n"));
    CHECK(get("log").contains("\"findings\""));
    CHECK(get("log").ends_with("}\nlast\n"));
  }
}

TEST_CASE("a file that changed since it was read is not replaced") {
  const Workdir dir;
  put("policy.json", "edited");
  CHECK_THROWS_WITH(replace_file("policy.json", "as read", "fixed"),
                    "policy.json changed after it was read, so it is left as it is; run again");
  CHECK(get("policy.json") == "edited");
  replace_file("policy.json", "edited", "fixed");
  CHECK(get("policy.json") == "fixed");
  CHECK(files_below(".").size() == 1);
}

TEST_CASE("--fix goes on past a read-only file, and still reports its findings") {
  const Workdir dir;
  for (const std::string name : {"a", "b", "c"}) put(name + "/policy.json", story());
  std::filesystem::permissions("b/policy.json", std::filesystem::perms(0444));
  const Result result = run_line("check --fix");
  CHECK(result.status == 2);
  CHECK(result.err.contains("cannot write b/policy.json: it is read-only"));
  CHECK_FALSE(result.err.contains("fixed b/"));
  CHECK(result.out.contains("b/policy.json:"));
  CHECK(get("b/policy.json") == story());
  CHECK(verdict("a c").empty());
}

TEST_CASE("an interrupted --fix leaves nothing that a later run trips over") {
  const Workdir dir;
  put("policy.json", story());
  // The kernel signals a process that writes past this limit.
  CHECK(shell("ulimit -c 0; ulimit -f 1; rolecall check --fix >/dev/null").status > 2);
  CHECK(get("policy.json") == story());
  CHECK(files_below(".").size() == 1);
  // A run that is killed outright cannot clean up, and the next may have the same process id.
  CHECK(shell("head -c 600 policy.json >.rolecall-$$; exec rolecall check --fix").status == 0);
  CHECK(verdict("", true).empty());
}

TEST_CASE("a report replaces only an earlier report") {
  const Workdir dir;
  put("iam/a.json", story());
  put("iam/b.json", story());
  put("main.tf", "# to do\n");
  put("prod.vars", "region = \"eu-west-1\"\n");
  put("team.yaml", "name: team\n");
  put(".rolecall.yaml", "var-files: prod.vars\n");
  REQUIRE(run_line("check --write-baseline known.json").status == 0);
  std::filesystem::create_symlink("iam/a.json", "link");
  for (const std::string& path : files_below(".")) {
    const std::string before = get(path);
    const Result result = run_line(format_text("check iam/b.json --fix --output {}", path));
    INFO(path);
    CHECK(result.status == 2);
    CHECK(result.err.contains("the report would replace"));
    CHECK(get(path) == before);
  }
  CHECK(get("iam/b.json") == story());
  put("name.txt", "shop");
  put("main.tf", "resource \"aws_iam_role\" \"r\" { name = file(\"name.txt\") }\n");
  CHECK(run_line("check --output name.txt").status == 2);
  CHECK(run_line("check --output new --write-baseline ./new").status == 2);
  CHECK(run_line("check --output new --report json=./new").status == 2);

  put("report.json", "left by another step\n");
  for (const std::string_view format : {"json", "sarif", "markdown", "github", "text", "json"}) {
    for (const std::string_view path : {"iam", "main.tf"})
      CHECK(run_line(format_text("check {} --format {} --output report.json", path, format))
                .err.empty());
  }
}

}  // namespace rolecall::test
