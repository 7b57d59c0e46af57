// Talks to `git cat-file --batch`, which reads one object name per line, and replies to each with a
// header line and the object's content.

#include <fcntl.h>
#include <re2/re2.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>

#include "rolecall/fs/git.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace rolecall {

void Git::start(const std::string& name) {
  std::array<int, 2> results{};
  if (pipe(requests_.data()) != 0 || pipe(results.data()) != 0)
    throw Error("cannot run git: no pipe could be made");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, requests_[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, results[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclose(&actions, requests_[1]);
  posix_spawn_file_actions_addclose(&actions, results[0]);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::array<std::string, 3> words = {"git", "cat-file", "--batch"};
  std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int failure = posix_spawnp(&process_, "git", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  // We keep the reading end of the requests open, so that writing to a git that has exited
  // raises no SIGPIPE.
  close(results[1]);
  answers_ = fdopen(results[0], "r");
  if (failure != 0) throw Error(format_text("cannot read {}: git is not installed", name));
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
  if (answers_ == nullptr) start(name);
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
