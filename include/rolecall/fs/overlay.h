// A file system of in-memory files, which stands alone or is layered over another file system.

#pragma once

#include "rolecall/fs/file_system.h"

namespace rolecall {

/// Holds standard input, and files as they would be after a fix. Threads may share it as long as
/// none calls `set`.
class Overlay final : public FileSystem {
 public:
  /// Files that were not `set` are read from `base`, which must outlive the overlay.
  explicit Overlay(const FileSystem* base) : FileSystem(base->working_folder()), base_(base) {}
  /// An overlay without a base. `working_folder` is absolute, and ends in a slash.
  explicit Overlay(std::string working_folder) : FileSystem({"", std::move(working_folder)}) {}

  /// Makes or replaces a file. If `file` is a link, its target gets the text, as on disk.
  void set(const Path& file, std::string text);

  FileKind kind(const Path& path) const override;
  std::string read(const Path& file, size_t most) const override;
  std::vector<DirEntry> list(const Path& folder) const override;
  std::optional<std::string> link_text(const std::string& key) const override;

 private:
  const FileSystem* base_ = nullptr;
  std::map<std::string, std::string> texts_;  // by key
};

}  // namespace rolecall
