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
  if (comparing != nullptr) comparing->inputs.push_back(files.target(file));
  const bool may_read = is_in_bounds(files, bound, file) && files.kind(file) == FileKind::File;
  return may_read ? read_source(files, file) : nullptr;
}

std::vector<Path> Workspace::list(const Path& folder) const {
  std::vector<Path> paths;
  if (comparing != nullptr) comparing->inputs.push_back(folder);
  if (!is_in_bounds(files, bound, folder)) return paths;
  for (FoundFile& file : files_in(files, folder, {may_hold_policy}))
    paths.push_back(std::move(file.path));
  return paths;
}

std::vector<Path> Workspace::list_below(const Path& folder) const {
  std::vector<Path> paths;
  if (comparing != nullptr) comparing->inputs.push_back(folder.child("**"));
  if (!is_in_bounds(files, bound, folder)) return paths;
  std::vector<std::string> errors;
  for (FoundFile& file : walk(files, folder, {[](std::string_view) { return true; }}, errors))
    paths.push_back(std::move(file.path));
  std::ranges::sort(paths);
  return paths;
}

}  // namespace rolecall
