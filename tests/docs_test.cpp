// The manual says only what the program does.

#include <re2/re2.h>

#include <filesystem>

#include "rolecall/finding/rule.h"
#include "support.h"

namespace rolecall::test {
namespace {

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages = files_below(in_project("docs"));
  pages.push_back(in_project("README.md"));
  return pages;
}

/// The files that the examples speak of.
void put_sample_project() {
  std::filesystem::create_directory_symlink(in_project("corpus"), "corpus");
  put("iam/autoscaler.json",
      get("corpus/autoscaler/ca-three-reads-under-aws-resource-tag/bad/policy.json"));
  put("iam/node-extra.json", policy({allow("s3:GetObject", "arn:aws:s3:::shop/*")}));
  put("iam/node-trust.json", trusting(R"("Service": "ec2.amazonaws.com")"));
}

/// A command and its output, in which a line of "..." stands for any lines.
void expect_example(std::string_view example) {
  INFO(example);
  const std::string_view command = before(example, "\n");
  const Result result = shell(format_text("PATH='{}':$PATH; {}", ROLECALL_BUILD, command));
  CHECK_MESSAGE(result.status < 2, result.out);
  const std::string pattern =
      replace_all(RE2::QuoteMeta(std::string(after(example, "\n"))), "\\.\\.\\.\\\n", "(?s:.*)");
  CHECK_MESSAGE(RE2::FullMatch(result.out, pattern), result.out);
}

std::string rules_page() {
  std::string page =
      "# Rules\n\n`rolecall rules ID` explains a rule, with a bad and a good example. The severity "
      "is the usual\none; a finding's own follows [how certain it is](verdicts.md#severities). "
      "This "
      "page is generated\nfrom `rules/checks/`.\n";
  for (const std::string_view category : {"breaks", "exposes", "invalid", "style"}) {
    page += format_text("\n## {}\n\n| Rule | Severity | Reports |\n|---|---|---|\n", category);
    for (const Rule& rule : all_rules()) {
      if (rule.category == category)
        page += format_text("| [{0}](../rules/checks/{0}.md) | {1} | {2} |\n", rule.id,
                            name_of(rule.severity), rule.summary);
    }
  }
  return page;
}

}  // namespace

TEST_CASE("the list of rules in the manual is current") {
  const std::string path = in_project("docs/rules.md");
  if (std::getenv("ROLECALL_UPDATE") != nullptr) put(path, rules_page());
  CHECK_MESSAGE(get(path) == rules_page(), "ROLECALL_UPDATE=1 ./dev test rewrites it");
}

TEST_CASE("the manual's examples give the output that it shows") {
  size_t examples = 0;
  for (const std::string& path : manual_pages()) {
    INFO(path);
    const Workdir dir;
    put_sample_project();
    const std::string page = get(path);
    for (const auto& [language, name, body] : fenced_blocks(page)) {
      if (!name.empty()) put(std::string(name), body);
      if (language != "console") continue;
      const std::string marked = replace_all(body.substr(2), "\n$ ", "\n\x01");
      for (const std::string_view example : split(marked, '\x01')) expect_example(example);
      ++examples;
    }
  }
  CHECK(examples >= 8);
}

TEST_CASE("the manual's links lead somewhere") {
  const RE2 link(R"(\]\(([^:)#]*)#?([^:)]*)\))");
  for (const std::string& path : manual_pages()) {
    const std::string page = get(path);
    re2::StringPiece rest(page);
    for (std::string file, anchor; RE2::FindAndConsume(&rest, link, &file, &anchor);) {
      INFO(path, ": ", file, "#", anchor);
      const std::string target =
          file.empty() ? page : get(std::filesystem::path(path).parent_path() / file);
      CHECK(
          (anchor.empty() || replace_all(lower(target), " ", "-").contains("#-" + anchor + "\n")));
    }
  }
}

}  // namespace rolecall::test
