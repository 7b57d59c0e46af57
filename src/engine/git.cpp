#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "rolecall/engine/repository.h"
#include "rolecall/syntax/file.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace rolecall {
namespace {

std::string read_blob(std::string name) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw Error("cannot run git: no pipe could be made");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::array<std::string, 3> words = {"git", "cat-file", "blob"};
  const std::array<char*, 5> argv = {words[0].data(), words[1].data(), words[2].data(), name.data(),
                                     nullptr};
  pid_t child = 0;
  const int failure = posix_spawnp(&child, "git", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text = read_descriptor(ends[0], name);
  if (failure != 0) throw Error(say("cannot read {}: git is not installed", name));
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0) {
    throw Error(
        say("cannot read {}: it is no file, and git has no such path in that revision (a path "
            "starts at the repository's root, or with ./ here)",
            name));
  }
  return text;
}

}  // namespace

SourcePtr read_file_or_revision(const std::string& name) {
  std::error_code ignored;
  if (!has(name, ":") || name.starts_with('-') || std::filesystem::exists(name, ignored))
    return read_source(name);
  return std::make_shared<Source>(name, read_blob(name));
}

}  // namespace rolecall
