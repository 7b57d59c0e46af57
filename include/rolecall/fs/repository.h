// Keeps reads inside a git repository, and gives paths from its root. The checked files can come
// from a pull request, so nothing that they name or link to is read if it lies outside their
// repository, or inside its .git folder.

#pragma once

#include "rolecall/fs/file_system.h"

namespace rolecall {

/// Whether `path`, with every link resolved, lies in the folder `bound` and in no .git folder. It
/// need not exist.
bool is_in_bounds(const FileSystem& files, const Path& bound, const Path& path);

/// Throws `Error` if a component of the path `spelling` is a link that lies in a repository and
/// points out of it. A user who names such a path may not know what a pull request has put there.
void refuse_link_out_of_repository(const FileSystem& files, std::string_view spelling);

/// The path that GitHub knows a file by: from the root of its repository, with links resolved.
/// Outside a repository it is relative to the working folder if it lies below that, else absolute.
std::string path_from_root(const FileSystem& files, const Path& file);

}  // namespace rolecall
