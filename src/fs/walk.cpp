// Walks folders. As links to folders are not followed, there can be no loop.

#include "rolecall/fs/walk.h"

#include <array>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Adds the folder's files to `found`, and its folders to `subfolders` unless that is null.
void add_entries(const FileSystem& files, const Path& folder, const WalkFilter& filter,
                 std::vector<FoundFile>& found, std::vector<Path>* subfolders) {
  for (const DirEntry& entry : files.list(folder)) {
    const bool is_folder = entry.kind == FileKind::Folder;
    const bool wanted = is_folder
                            ? subfolders != nullptr && !entry.is_link && !is_tool_folder(entry.name)
                            : entry.kind == FileKind::File && filter.wants(entry.name);
    if (!wanted) continue;
    Path path = folder.child(entry.name);
    if (filter.skips && filter.skips(path, is_folder)) continue;
    if (is_folder) {
      subfolders->push_back(path.child("/"));
    } else {
      found.push_back({std::move(path), entry.is_link});
    }
  }
}

}  // namespace

bool is_tool_folder(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({".git", ".hg", ".svn", ".terraform", ".terragrunt-cache",
                                       "node_modules", ".venv", "__pycache__"});
  return contains(kNames, name);
}

std::vector<FoundFile> files_in(const FileSystem& files, const Path& folder,
                                const WalkFilter& filter) {
  std::vector<FoundFile> found;
  add_entries(files, folder, filter, found, nullptr);
  std::ranges::sort(found, {}, &FoundFile::path);
  return found;
}

std::vector<FoundFile> walk(const FileSystem& files, const Path& root, const WalkFilter& filter,
                            std::vector<std::string>& errors) {
  std::vector<FoundFile> found;
  for (std::vector<Path> folders = {root}; !folders.empty();) {
    const Path folder = std::move(folders.back());
    folders.pop_back();
    try {
      add_entries(files, folder, filter, found, &folders);
    } catch (const Unreadable& error) {
      if (folder == root) throw;
      errors.emplace_back(error.what());
    }
  }
  return found;
}

}  // namespace rolecall
