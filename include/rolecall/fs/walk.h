// Finds the files in and below a folder.

#pragma once

#include <functional>

#include "rolecall/fs/file_system.h"

namespace rolecall {

struct FoundFile {
  Path path;
  bool is_link = false;
};

struct WalkFilter {
  /// Whether to include a file, going by its name alone.
  bool (*wants)(std::string_view name);
  /// Whether to leave out a file or a folder. Optional.
  std::function<bool(const Path& entry, bool is_folder)> skips;
};

/// Whether a folder with this name belongs to a tool, as .git and .terraform do.
bool is_tool_folder(std::string_view name);

/// The files directly in `folder`, sorted. Empty if there is no such folder. Throws `Unreadable`.
std::vector<FoundFile> files_in(const FileSystem& files, const Path& folder,
                                const WalkFilter& filter);

/// The files in and below `root`, unsorted. It does not enter links to folders, or tools' folders
/// such as .git and .terraform. For a subfolder that cannot be read, it adds a message to `errors`;
/// for `root` itself, it throws `Unreadable`.
std::vector<FoundFile> walk(const FileSystem& files, const Path& root, const WalkFilter& filter,
                            std::vector<std::string>& errors);

}  // namespace rolecall
