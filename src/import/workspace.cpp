// Reads the files that checked code refers to, such as local modules and nested stacks, and refuses
// paths outside the workspace's bound.

#include "rolecall/import/workspace.h"

#include "rolecall/fs/overlay.h"
#include "rolecall/fs/repository.h"
#include "rolecall/fs/walk.h"
#include "rolecall/import/import.h"

namespace rolecall {

const FileSystem& no_files() {
  static const Overlay empty("/");
  return empty;
}

SourcePtr Workspace::read(const Path& file) const {
  const bool may_read = is_in_bounds(files, bound, file) && files.kind(file) == FileKind::File;
  return may_read ? read_source(files, file) : nullptr;
}

std::vector<Path> Workspace::list(const Path& folder) const {
  std::vector<Path> paths;
  if (!is_in_bounds(files, bound, folder)) return paths;
  for (FoundFile& file : files_in(files, folder, {may_hold_policy}))
    paths.push_back(std::move(file.path));
  return paths;
}

}  // namespace rolecall
