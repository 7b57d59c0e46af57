// What each module's source may depend on.

#include <array>

#include "rolecall/workload/registry.h"
#include "support.h"

namespace rolecall::test {
namespace {

constexpr auto kModules = std::to_array<std::string_view>(
    {"text", "fs", "syntax", "finding", "catalog", "policy", "eval", "model", "import", "workload",
     "graph", "fix", "checks", "project", "commands", "report", "cli"});

/// A line of src/ or include/, without its comment.
struct Line {
  std::string place;
  std::string module;
  std::string code;

  bool is_before(std::string_view other) const {
    return std::ranges::find(kModules, module) < std::ranges::find(kModules, other);
  }
};

const std::vector<Line>& source_lines() {
  static const std::vector<Line> lines = [] {
    std::vector<Line> all;
    for (const std::string& root : {in_project("src/"), in_project("include/rolecall/")}) {
      for (const std::string& path : files_below(root)) {
        const std::string text = get(path);
        size_t number = 0;
        for (const std::string_view line : split(text, '\n')) {
          all.emplace_back(format_text("{}:{}", path, ++number),
                           std::string(before(after(path, root), "/")),
                           std::string(before(line, "// ")));
        }
      }
    }
    return all;
  }();
  return lines;
}

/// The places of the lines that pass `test`.
template <typename Test>
std::string places(const Test& test) {
  std::string found;
  for (const Line& line : source_lines()) {
    if (test(line)) found += line.place + "\n";
  }
  return found;
}

bool holds_any(const Line& line, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return line.code.contains(part); });
}

TEST_CASE("a module includes only those before it") {
  CHECK(source_lines().size() > 1000);
  CHECK(places([](const Line& line) {
          return line.code.starts_with("#include \"rolecall/") &&
                 line.is_before(before(after(line.code, "/"), "/"));
        }) == "");
}

TEST_CASE("no rule knows a format") {
  CHECK(places([](const Line& line) {
          return line.module == "checks" && holds_any(line, {"/import/", "/hcl.h", "/parse.h"});
        }) == "");
}

TEST_CASE("only fs touches the disk") {
  CHECK(places([](const Line& line) {
          // main.cpp asks whether its output is a terminal.
          const bool posix = line.module != "main.cpp" && holds_any(line, {"<unistd.h>"});
          return line.module != "fs" &&
                 (posix || holds_any(line, {"<filesystem>", "std::filesystem", "fstream",
                                            "<fcntl.h>", "<sys/", "<dirent.h>", "<spawn.h>",
                                            "<glob.h>", "fopen(", "popen(", "std::system("}));
        }) == "");
}

TEST_CASE("what loads and checks a unit reads through the FileSystem that it is given") {
  CHECK(places([](const Line& line) {
          return line.module != "fs" && line.is_before("commands") &&
                 holds_any(line, {"fs/disk.h", "fs/git.h", "fs/write.h"});
        }) == "");
}

TEST_CASE("no C++ names a workload, its add-on or its chart") {
  for (const Profile* profile : ProfileRegistry::builtin()) {
    // "node" is also a plain word, so only a string that is nothing else counts.
    std::vector<std::string> names = {profile->is_node() ? format_text("\"{}\"", profile->name)
                                                         : std::string(profile->name)};
    for (const auto* list : {&profile->add_ons, &profile->charts, &profile->service_accounts}) {
      for (const std::string_view name : *list) {
        if (!name.contains('*')) names.emplace_back(name);
      }
    }
    for (const std::string& name : names) {
      INFO(name);
      CHECK(places([&](const Line& line) { return icontains(line.code, name); }) == "");
    }
  }
}

}  // namespace

}  // namespace rolecall::test
