#include "git.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "rolecall/fs/disk.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace rolecall {
namespace {

/// Nothing if git fails.
std::optional<std::string> run_git(std::vector<std::string> words) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw Error("cannot run git: no pipe could be made");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int failure = posix_spawnp(&child, "git", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text = read_descriptor(ends[0], words.back());
  if (failure != 0) throw Error(say("cannot read {}: git is not installed", words.back()));
  int status = 0;
  return waitpid(child, &status, 0) < 0 || status != 0 ? std::nullopt
                                                       : std::optional(std::move(text));
}

}  // namespace

SourcePtr open_revision(const std::string& name, Workspace& workspace) {
  const std::string path(after(name, ":"));
  const std::string revision =
      say("{}:{}", before(name, ":"),
          path.starts_with("./") || path.starts_with("../") || path == "." ? "./" : "");
  workspace.read = [revision](const std::string& file) -> SourcePtr {
    std::optional<std::string> text = run_git({"git", "cat-file", "blob", revision + file});
    return text ? std::make_shared<Source>(file, std::move(*text)) : nullptr;
  };
  workspace.list = [revision](const std::string& folder) {
    std::vector<std::string> paths;
    const std::string names =
        run_git({"git", "ls-tree", "--full-tree", "-z", "--name-only", revision + folder})
            .value_or("");
    for (const std::string_view file : split(names, '\0')) {
      if (!file.empty()) paths.push_back(folder + std::string(file));
    }
    return paths;
  };
  if (const SourcePtr file = workspace.read(path))
    return is_terraform_code(path) ? file
                                   : std::make_shared<Source>(name, std::string(file->text()));
  const std::vector<std::string> files =
      workspace.list(path.empty() || path.ends_with('/') ? path : path + "/");
  const std::string* code = find_first(files, is_terraform_code);
  if (const SourcePtr file = code == nullptr ? nullptr : workspace.read(*code)) return file;
  throw Error(
      say("cannot read {}: it is no file, and git has no such path in that revision (a path starts "
          "at the repository's root, or with ./ here)",
          name));
}

}  // namespace rolecall
