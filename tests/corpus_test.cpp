// The cases under corpus/, and the examples on the rules' pages.

#include <array>

#include "fuzz/targets.h"
#include "rolecall/finding/rule.h"
#include "support.h"

namespace rolecall::test {
namespace {

bool meets(const Found& found, const Value& expected) {
  // Whether AWS refuses a policy or saves a dead one is often its secret.
  const auto kind = [](std::string_view category) {
    return category == "invalid" ? "breaks" : category;
  };
  return kind(found.category) == kind(expected["category"].text) &&
         severity_named(found.severity) >=
             severity_named(text_or(expected["severity"], "warning")) &&
         std::ranges::all_of(expected["mentions"].items(),
                             [&](const Value& word) { return found.text.contains(word.text); });
}

/// Writes the files in a section's fenced blocks, and returns the arguments of its command.
std::string lay_out(std::string_view page, std::string_view heading) {
  const std::string_view section = before(after(page, format_text("## {}\n", heading)), "\n## ");
  std::string args;
  for (const auto& [language, name, body] : fenced_blocks(section)) {
    if (name.empty()) {
      args = trim(after(body, "rolecall check"));
    } else {
      put(std::string(name), body);
    }
  }
  return args;
}

}  // namespace

TEST_CASE("each case in the corpus is caught when bad and quiet when good") {
  size_t cases = 0;
  for (const std::string& path : files_below(in_project("corpus"))) {
    if (!path.ends_with("/case.json")) continue;
    INFO(path);
    ++cases;
    const Parsed about(get(path));
    const auto findings_in = [&](std::string_view side) {
      const Workdir dir(replace_all(path, "case.json", side));
      return findings(joined(expect_texts(about["args"]), " "));
    };
    const std::vector<Found> bad = findings_in("bad");
    const std::vector<Found> good = findings_in("good");
    for (const Value& expected : about["expect"].items()) {
      const auto meeting = [&](const Found& found) { return meets(found, expected); };
      CHECK(std::ranges::any_of(bad, meeting));
      CHECK(std::ranges::none_of(good, meeting));
    }
    for (const Found& found : good) CHECK_MESSAGE(found.severity != "error", found.text);
  }
  CHECK(cases >= 14);
}

TEST_CASE("each rule reports the bad example on its page, and not the good one") {
  for (const Rule& rule : all_rules()) {
    INFO(rule.id);
    CHECK(contains(std::array<std::string_view, 4>{"breaks", "exposes", "invalid", "style"},
                   rule.category));
    CHECK(rule.security_severity.empty() == (rule.category != "exposes"));
    for (const std::string_view side : {"Bad", "Good"}) {
      const Workdir dir;
      const std::string args = lay_out(rule.page, "Given");
      lay_out(rule.page, side);
      CHECK(said_by(rule.id, args).empty() == (side == "Good"));
      if (side == "Good") CHECK_FALSE(verdict(args).contains("error "));
    }
  }
}

TEST_CASE("the inputs that fuzzing found keep its promises") {
  const Workdir dir;
  for (const std::string& path : files_below(in_project("corpus/fuzz"))) {
    INFO(path);
    const FuzzTarget* target = find_first(fuzz_targets(), [&](const FuzzTarget& each) {
      return path.contains(format_text("corpus/fuzz/{}/", each.name));
    });
    REQUIRE(target != nullptr);
    CHECK_NOTHROW(target->run(get(path)));
  }
}

}  // namespace rolecall::test
