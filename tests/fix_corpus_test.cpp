// --fix across the corpus, checked from outside on each whole unit.

#include <filesystem>
#include <map>
#include <set>

#include "random.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/finding/rule.h"
#include "support.h"

namespace rolecall::test {
namespace {

namespace fs = std::filesystem;

/// Gives a case something to fix, or another layout, as its seed says.
std::string disturbed(std::string text, Random& random) {
  // A read that joins a write is mostly put under the write's condition.
  const std::vector<std::string> reads = {
      "eks:DescribeNodegroup", "ec2:DescribeImages", "ec2:DescribeInstanceTypes",
      "autoscaling:DescribeScalingActivities", "ec2:DescribeSubnets"};
  const std::string& read = random.pick(reads);
  if (random.one_in(2)) text = replace_all(text, format_text("\"{}\",", read), "");
  for (const std::string_view write : {"autoscaling:SetDesiredCapacity", "ec2:TerminateInstances"})
    text = replace_all(text, format_text("\"{}\",", write),
                       format_text(R"("{}", "{}",)", write, read));
  return random.one_in(4) ? replace_all(text, "\n", "\r\n") : text;
}

/// How often each rule reports each action, or nothing in particular, in each file, at each
/// severity or above.
std::map<std::string, int> tally(const std::string& args) {
  const Parsed report(run_line("check --format json " + args).out);
  std::map<std::string, int> counts;
  for (const Value& finding : report["findings"].items()) {
    for (const Severity level : {Severity::Note, Severity::Warning, Severity::Error}) {
      if (severity_named(finding["severity"].text) < level) break;
      const std::string key =
          format_text("{} {} {}", finding["path"].text, name_of(level), finding["rule"].text);
      if (finding["actions"].items().empty()) ++counts[key];
      for (const Value& action : finding["actions"].items())
        ++counts[format_text("{} {}", key, action.text)];
    }
  }
  return counts;
}

std::multiset<std::string> comment_lines(const std::string& text) {
  std::multiset<std::string> comments;
  for (const std::string_view line : split(text, '\n')) {
    if (line.contains("# ")) comments.emplace(trim(after(line, "# ")));
  }
  return comments;
}

/// `path` is in the working folder, and its old text under ../old.
void expect_only_reads_gained(const std::string& path, const std::string& args) {
  const bool in_module = std::ranges::any_of(
      files_below("."), [](const std::string& file) { return file.ends_with(".tf"); });
  const Result result =
      run_line(format_text("diff ../old/{0} {0} --format json {1}", in_module ? "." : path, args));
  INFO(result.out, result.err);
  REQUIRE(result.status < 2);
  const Parsed change(result.out);
  CHECK(change["lost_actions"].items().empty());
  for (const Value& name : change["gained_actions"].items()) {
    const catalog::Action* action = catalog::find_action(name.text);
    CHECK((action != nullptr && action->is_read()));
  }
  CHECK(std::ranges::includes(comment_lines(get(path)), comment_lines(get("../old/" + path))));
}

/// Returns how many files were fixed.
size_t fix_and_compare(const std::string& args) {
  std::map<std::string, int> before = tally(args);
  run_line("check --fix " + args);
  size_t fixed = 0;
  for (const std::string& path : files_below(".")) {
    if (get(path) == get("../old/" + path)) continue;
    ++fixed;
    INFO(get(path));
    expect_only_reads_gained(path, args);
  }
  for (const auto& [key, count] : tally(args)) CHECK_MESSAGE(count <= before[key], key);
  CHECK(run_line("check --diff " + args).out.empty());
  return fixed;
}

}  // namespace

TEST_CASE("across the corpus, --fix loses nothing, gains no write and brings no finding") {
  Random random(7);
  size_t fixed = 0;
  for (const std::string& about : files_below(in_project("corpus"))) {
    if (!about.ends_with("/case.json")) continue;
    const std::string args = joined(expect_texts(Parsed(get(about))["args"]), " ");
    for (const std::string_view side : {"bad", "good"}) {
      const std::string folder = replace_all(about, "case.json", side);
      for (const bool as_stored : {true, false}) {
        INFO(folder);
        const Workdir outer;
        for (const std::string& path : files_below(folder)) {
          const std::string text = as_stored ? get(path) : disturbed(get(path), random);
          for (const std::string_view copy : {"old", "new"})
            put(fs::path(copy) / fs::relative(path, folder), text);
        }
        const Workdir dir("new");
        fixed += fix_and_compare(args);
      }
    }
  }
  CHECK(fixed >= 30);
}

}  // namespace rolecall::test
