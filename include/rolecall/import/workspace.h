// What an importer may use besides the file that it is given: other files in the repository, the
// AWS location, and the user's variables.

#pragma once

#include <span>

#include "rolecall/fs/file_system.h"
#include "rolecall/model/resource.h"

namespace rolecall {

/// A file system with nothing in it.
const FileSystem& no_files();

struct Workspace {
  const FileSystem& files = no_files();
  Path bound;  // nothing outside this folder is read
  AwsLocation location;
  std::span<const std::string> variables;     // from --var, as NAME=VALUE
  std::span<const SourcePtr> variable_files;  // from --var-file
  bool for_proof = false;                     // set when verifying a fix: also fill `Model::picks`

  /// Null if the file is missing, or out of bounds. Throws `Error` if it cannot be read.
  SourcePtr read(const Path& file) const;
  /// Like `read`, for a path that is written in the file `from` and is relative to its folder.
  SourcePtr read_beside(const Source& from, std::string_view path) const {
    return read(files.path(path, from.path().folder()));
  }
  /// The files in a folder that may hold a policy, sorted. Throws `Unreadable`.
  std::vector<Path> list(const Path& folder) const;
};

}  // namespace rolecall
