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
  /// Whether a file of this name could be of interest.
  bool (*wants)(std::string_view name);
  /// Whether to leave out a file or a folder. May be empty.
  std::function<bool(const Path& entry, bool is_folder)> skips;
};

/// The files directly in `folder`, sorted. Empty if there is no such folder. Throws `Unreadable`.
std::vector<FoundFile> files_in(const FileSystem& files, const Path& folder,
                                const WalkFilter& filter);

/// The files in and below `root`, in no order. It does not enter links to folders, or the folders
/// of tools such as .git. A subfolder that cannot be read is added to `errors`. Throws `Unreadable`
/// for `root` itself.
std::vector<FoundFile> walk(const FileSystem& files, const Path& root, const WalkFilter& filter,
                            std::vector<std::string>& errors);

}  // namespace rolecall
