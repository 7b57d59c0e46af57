#include "walk.h"

#include <array>
#include <filesystem>

#include "rolecall/fs/disk.h"
#include "rolecall/import/import.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

namespace fs = std::filesystem;

bool is_tool_folder(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({".git", ".hg", ".svn", ".terraform", ".terragrunt-cache",
                                       "node_modules", ".venv", "__pycache__"});
  return contains(kNames, name);
}

std::string tidy(const std::string& path) {
  // ".." is left alone: after a symbolic link, removing it would name another file.
  if (!has(path, "./") && !has(path, "//") && !path.ends_with('.')) return path;
  fs::path tidied;
  for (const fs::path& part : fs::path(path)) {
    if (part != ".") tidied /= part;
  }
  return tidied.string();
}

/// Links to folders are not followed, so there can be no loop.
std::error_code list(const std::string& folder, const SkipTest& skip, std::vector<Input>& files,
                     std::vector<std::string>& folders) {
  std::error_code error;
  for (fs::directory_iterator it(folder.empty() ? "." : folder, error), end; it != end;
       it.increment(error)) {
    const std::string_view name = after_last(it->path().native(), '/');
    std::error_code ignored;
    std::string path = folder + std::string(name);
    // A file in a folder that cannot be entered has no status; reading it will say why.
    std::error_code status;
    if (it->is_regular_file(status) || status == std::errc::permission_denied) {
      if (may_hold_policy(name) && !skip(path, false))
        files.push_back({std::move(path), false, it->is_symlink(ignored)});
    } else if (it->is_directory(ignored)) {
      if (!it->is_symlink(ignored) && !is_tool_folder(name) && !skip(path, true))
        folders.push_back(path + "/");
    }
  }
  return error;
}

}  // namespace

std::vector<Input> find_inputs(const std::vector<std::string>& paths, const SkipTest& skip,
                               std::vector<std::string>& errors) {
  std::vector<Input> files;
  for (const std::string& path : paths) {
    std::error_code error;
    const bool is_folder = path != "-" && fs::is_directory(path, error);
    if (error) throw Unreadable(path, error);
    std::string root = tidy(path);
    if (!is_folder) {
      files.push_back({std::move(root), true});
      continue;
    }
    if (!root.empty() && !root.ends_with('/')) root += '/';
    for (std::vector<std::string> folders = {root}; !folders.empty();) {
      const std::string folder = std::move(folders.back());
      folders.pop_back();
      error = list(folder, skip, files, folders);
      if (error && folder == root) throw Unreadable(path, error);
      if (error)
        errors.push_back(Unreadable(folder, error).what() + std::string(kUnreadableAdvice));
    }
  }
  std::ranges::sort(files, [](const Input& a, const Input& b) {
    return std::tie(a.path, b.named) < std::tie(b.path, a.named);
  });
  files.erase(std::ranges::unique(files, {}, &Input::path).begin(), files.end());
  return files;
}

std::vector<Input> list_folder(const std::string& folder, const SkipTest& skip) {
  std::vector<Input> files;
  std::vector<std::string> folders;
  const std::error_code error = list(folder, skip, files, folders);
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
    throw Unreadable(folder, error);
  return files;
}

}  // namespace rolecall
