// Runs rolecall's commands inside the test process, and reads findings from their JSON output.

#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "rolecall/cli/cli.h"
#include "rolecall/fs/disk.h"
#include "rolecall/fs/write.h"
#include "rolecall/syntax/parse.h"

namespace rolecall::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> words(std::string_view line) {
  std::vector<std::string> found;
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty()) found.emplace_back(word);
  }
  return found;
}

std::string statement(std::string_view effect, std::string_view actions, std::string_view resource,
                      std::string_view condition) {
  std::vector<std::string> names = words(actions);
  for (std::string& name : names) {
    if (name.starts_with("as:")) name.replace(0, 2, "autoscaling");
  }
  const std::string rest =
      condition.empty() ? "" : format_text(",\n      \"Condition\": {{{}}}", condition);
  return format_text(
      "    {{\n      \"Effect\": \"{}\",\n      \"Action\": [\n        \"{}\"\n      ],\n      "
      "\"Resource\": \"{}\"{}\n    }}",
      effect, joined(names, "\",\n        \""), resource, rest);
}

}  // namespace

std::string in_project(std::string_view path) { return format_text("{}/{}", ROLECALL_ROOT, path); }

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

Workdir::Workdir(const std::string& folder) : before_(fs::current_path()) {
  if (folder.empty()) {
    made_ = fs::temp_directory_path() / "rolecall-XXXXXX";
    REQUIRE(mkdtemp(made_.data()) != nullptr);
  }
  fs::current_path(folder.empty() ? made_ : folder);
}

Workdir::~Workdir() {
  std::error_code ignored;
  fs::current_path(before_, ignored);
  if (!made_.empty()) fs::remove_all(made_, ignored);
}

void put(const std::string& path, std::string_view text) {
  fs::create_directories(fs::absolute(path).parent_path());
  fs::remove(path);
  write_file(path, text);
}

std::string get(const std::string& path) { return read_file(path); }

std::vector<Fenced> fenced_blocks(std::string_view page) {
  std::vector<Fenced> blocks;
  for (; page.contains("```"); page = after(page, "```")) {
    page = after(page, "```");
    const std::string_view info = before(page, "\n");
    blocks.push_back({before(info, " "), after(info, " "), before(after(page, "\n"), "```")});
  }
  return blocks;
}

Parsed::Parsed(std::string text)
    : source(std::make_shared<Source>("test.json", std::move(text))),
      root(std::make_shared<Value>(parse_json(*source))) {}

Result run(std::vector<std::string> args) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = run_cli(std::move(args), {out, err});
  return {status, out.str(), err.str()};
}

Result run_line(std::string_view line) { return run(words(line)); }

Result shell(const std::string& command) {
  const std::string script = format_text("PATH='{}':$PATH; exec 2>&1; {}", ROLECALL_BUILD, command);
  // NOLINTNEXTLINE(bugprone-command-processor): running a shell is what this is for
  FILE* pipe = popen(script.c_str(), "r");
  REQUIRE(pipe != nullptr);
  std::string out;
  for (int c = 0; (c = fgetc(pipe)) != EOF;) out += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WEXITSTATUS(status), std::move(out)};
}

void commit_all() {
  REQUIRE(shell("git init -q && git add -A && git -c user.name=t -c user.email=t@example.com "
                "commit -qm all")
              .status == 0);
}

std::vector<Found> findings(std::string_view args) {
  const Result result = run_line(format_text("check --format json {}", args));
  REQUIRE_MESSAGE(result.status != 2, result.err);
  const Parsed report(result.out);
  std::vector<Found> all;
  for (const Value& item : report["findings"].items()) {
    const auto field = [&](std::string_view key) { return std::string(item[key].text); };
    std::string text = field("message") + " " + field("help");
    for (const Value& action : item["actions"].items()) text.append(" ").append(action.text);
    all.push_back({field("rule"), field("severity"), field("category"), text, field("path"),
                   std::stoi(field("line")), std::stoi(field("column"))});
  }
  const bool fails =
      std::ranges::any_of(all, [](const Found& found) { return found.severity != "note"; });
  CHECK(result.status == (fails ? 1 : 0));
  return all;
}

std::string verdict(std::string_view args, bool with_notes) {
  std::vector<std::string> entries;
  for (const Found& found : findings(args)) {
    if (with_notes || found.severity != "note")
      entries.push_back(found.severity + " " + found.rule);
  }
  std::ranges::sort(entries);
  return joined(entries, ", ");
}

std::string verdict_on(const std::string& policy, std::string_view args, bool with_notes) {
  const Workdir dir;
  put("policy.json", policy);
  return verdict(args, with_notes);
}

std::string said_by(std::string_view rule, std::string_view args) {
  std::string text;
  for (const Found& found : findings(args)) {
    if (found.rule == rule) text += found.text + "\n";
  }
  return text;
}

std::string diff_of(const std::string& name, std::string_view old_text, std::string_view new_text) {
  const Workdir dir;
  put("old/" + name, old_text);
  put("new/" + name, new_text);
  return std::string(before(run_line(format_text("diff old/{0} new/{0}", name)).out, ":"));
}

std::string allow(std::string_view actions, std::string_view resource, std::string_view condition) {
  return statement("Allow", actions, resource, condition);
}

std::string deny(std::string_view actions, std::string_view resource, std::string_view condition) {
  return statement("Deny", actions, resource, condition);
}

std::string policy(const std::vector<std::string>& statements) {
  return format_text("{{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": [\n{}\n  ]\n}}\n",
                     joined(statements, ",\n"));
}

std::string trusting(std::string_view principal, std::string_view actions,
                     std::string_view condition) {
  return policy({replace_all(allow(actions, "", condition), R"("Resource": "")",
                             format_text(R"("Principal": {{{}}})", principal))});
}

std::string when(std::string_view op, std::string_view key, std::string_view value) {
  return format_text(R"("{}": {{"{}": "{}"}})", op, key, value);
}

std::string all_reads() {
  return format_text("{}{}eks:DescribeNodegroup ", kBasicReads, kAttributeReads);
}

std::string story() {
  return policy(
      {allow(kBasicReads),
       allow(format_text("{}{}eks:DescribeNodegroup", kScaling, kAttributeReads), "*", kOwned)});
}

std::string autoscaler(std::string_view resource, std::string_view condition) {
  return policy({allow(all_reads()), allow(kScaling, resource, condition)});
}

}  // namespace rolecall::test
