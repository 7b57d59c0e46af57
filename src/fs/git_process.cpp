// Runs git. Objects come from `git cat-file --batch`, which reads one object name per line, and
// replies to each with a header line and the object's content.

#include <fcntl.h>
#include <re2/re2.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <utility>

#include "rolecall/fs/git.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace rolecall {

namespace {

/// A running git, whose standard output can be read from `output`.
struct GitProcess {
  pid_t id = 0;
  FILE* output = nullptr;
};

/// A pipe that the processes started later do not inherit.
std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw Error("cannot run git: no pipe could be made");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

GitProcess spawn_git(std::vector<std::string> words, int input = -1) {
  const std::array<int, 2> results = make_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, results[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  words.insert(words.begin(), {"git", "--no-optional-locks"});
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  GitProcess process;
  const int failure = posix_spawnp(&process.id, "git", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(results[1]);
  if (failure != 0) {
    close(results[0]);
    throw Error("cannot read a revision: git is not installed");
  }
  process.output = fdopen(results[0], "r");
  return process;
}

/// Waits for the process, and returns what it printed; nothing if it failed.
std::optional<std::string> output_of(const GitProcess& process) {
  std::string text;
  for (int c = 0; (c = getc_unlocked(process.output)) != EOF;) text += static_cast<char>(c);
  std::ignore = fclose(process.output);
  int status = 0;
  waitpid(process.id, &status, 0);
  return status == 0 ? std::optional(std::move(text)) : std::nullopt;
}

Git::Change::Was kind_of_mode(std::string_view mode) {
  using enum Git::Change::Was;
  if (mode == "000000") return Missing;
  if (mode == "120000") return Link;
  return mode == "160000" ? Submodule : File;
}

/// Reads `git diff --raw -z`. Each record is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS" and a path,
/// or for a rename the old path and the new.
std::vector<Git::Change> parse_changes(std::string_view text) {
  using enum Git::Change::Was;
  std::vector<Git::Change> changes;
  const std::vector<std::string_view> fields = split(text, '\0');
  for (size_t i = 0; i + 1 < fields.size(); i += 2) {
    const std::vector<std::string_view> head = split(fields[i].substr(1), ' ');
    const std::array kinds = {kind_of_mode(head.at(0)), kind_of_mode(head.at(1))};
    Git::Change change{.path = std::string(fields[i + 1]),
                       .was = kinds[0],
                       .old_id = std::string(head.at(2)),
                       .is_link = contains(kinds, Link),
                       .is_submodule = contains(kinds, Submodule)};
    changes.push_back(change);
    if (!head.at(4).starts_with('R')) continue;
    change.was = Missing;
    change.renamed_from = std::exchange(change.path, fields.at(++i + 1));
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace

void Git::start() {
  // We keep the reading end of the requests open, so that writing to a git that has exited
  // raises no SIGPIPE.
  requests_ = make_pipe();
  const GitProcess process = spawn_git({"cat-file", "--batch"}, requests_[0]);
  process_ = process.id;
  answers_ = process.output;
}

void Git::require(const std::string& revision) {
  if (revision.empty() || object(revision + "^{tree}")) return;
  if (!output_of(spawn_git({"rev-parse", "--git-dir"})))
    throw Error(format_text(
        "cannot read the revision {}: this is no git repository, or git does not trust its owner",
        revision));
  const bool is_remote = revision.starts_with("origin/");
  throw Error(format_text(
      "git has no revision {}; fetch it with `git fetch origin {}`, or in GitHub Actions give "
      "actions/checkout `fetch-depth: 0`",
      revision,
      is_remote ? format_text("{}:refs/remotes/{}", after(revision, "/"), revision)
                : std::string(revision.find_first_of("~^") == std::string::npos ? "BRANCH:BRANCH"
                                                                                : "--unshallow")));
}

std::string Git::merge_base(const std::string& revision) {
  if (const auto id = output_of(spawn_git({"merge-base", "--end-of-options", revision, "HEAD"})))
    return std::string(trim(*id));
  require(revision);
  throw Error(format_text(
      "{} and HEAD have no common commit here; if this clone is shallow, fetch its history with "
      "`git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`",
      revision));
}

std::vector<Git::Change> Git::changes(const Path& root, const std::string& from,
                                      const std::optional<std::string>& to) {
  std::vector<std::string> words = {"-C",
                                    root.key(),
                                    "diff",
                                    "--raw",
                                    "-z",
                                    "--no-abbrev",
                                    "-M",
                                    "--no-color",
                                    "--ignore-submodules=dirty",
                                    "--end-of-options"};
  if (!from.empty()) words.push_back(from);
  if (to) words.push_back(*to);
  words.emplace_back("--");
  const GitProcess comparing = spawn_git(std::move(words));
  const std::optional<std::string> untracked =
      to ? ""
         : output_of(
               spawn_git({"-C", root.key(), "ls-files", "-z", "--others", "--exclude-standard"}));
  const std::optional<std::string> listed = output_of(comparing);
  if (!listed || !untracked)
    throw Error(
        format_text("git cannot list the changes since {}", from.empty() ? "the index" : from));
  std::vector<Change> changes = parse_changes(*listed);
  for (const std::string_view path : split(*untracked, '\0')) {
    // A name that ends in a slash is another repository, which lies in this one's folder.
    if (!path.empty() && !path.ends_with('/')) changes.push_back({.path = std::string(path)});
  }
  return changes;
}

Git::~Git() {
  if (answers_ == nullptr) return;
  std::ignore = fclose(answers_);
  for (const int end : requests_) close(end);
  if (process_ > 0) waitpid(process_, nullptr, 0);
}

std::optional<Git::Object> Git::object(const std::string& name) {
  // A line break would split the name into two requests, and a long name may not fit in the pipe.
  if (name.contains('\n') || name.size() >= PIPE_BUF) return std::nullopt;
  const std::scoped_lock guard(lock_);
  if (answers_ == nullptr) start();
  const std::string request = name + "\n";
  if (feof(answers_) != 0 || write(requests_[1], request.data(), request.size()) < 0)
    return std::nullopt;

  std::string header;
  for (int c = 0; (c = fgetc(answers_)) != EOF && c != '\n';) header += static_cast<char>(c);
  static const LazyRE2 kHeader = {R"(([0-9a-f]+) (\w+) (\d+))"};
  Object found;
  std::string type;
  size_t size = 0;
  if (!RE2::FullMatch(header, *kHeader, &found.id, &type, &size)) return std::nullopt;
  if (size > kLargestFile) {
    // Skip the content, or the next request would take it for its response.
    for (size_t left = size + 1; left > 0 && getc_unlocked(answers_) != EOF;) --left;
    throw Error(
        format_text("cannot read {}: it is over the limit of {} MiB", name, kLargestFile >> 20));
  }
  found.content.resize(size + 1);  // a line break follows the content
  if (fread(found.content.data(), 1, size + 1, answers_) != size + 1)
    throw Error(format_text("cannot read {}: git stopped", name));
  found.content.pop_back();
  found.is_tree = type == "tree";
  return found.is_tree || type == "blob" ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace rolecall
