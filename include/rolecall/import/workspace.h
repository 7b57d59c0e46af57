// What an importer may look at beside the file in hand.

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
  std::span<const std::string> variables;  // NAME=VALUE
  std::span<const SourcePtr> variable_files;
  bool for_proof = false;  // of a fix: also fill `Model::picks`

  /// Null if the file is missing, or out of bounds. Throws `Error` if it cannot be read.
  SourcePtr read(const Path& file) const;
  /// The same for a path that the file `from` gives, relative to its own folder.
  SourcePtr read_beside(const Source& from, std::string_view path) const {
    return read(files.path(path, from.path().folder()));
  }
  /// The files in a folder that may hold a policy, sorted. Throws `Unreadable`.
  std::vector<Path> list(const Path& folder) const;
};

}  // namespace rolecall
