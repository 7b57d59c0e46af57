// Reading from the disk. Each function throws `Error`, with the path and the cause.

#pragma once

#include <functional>

#include "rolecall/fs/file_system.h"

namespace rolecall {

/// The real files, from the process's working folder.
class Disk final : public FileSystem {
 public:
  Disk();

  FileKind kind(const Path& path) const override;
  std::string read(const Path& file, size_t most) const override;
  std::vector<DirEntry> list(const Path& folder) const override;
  std::optional<std::string> link_text(const std::string& key) const override;
};

/// A file's present bytes, whatever file system the run reads.
std::string read_file(const std::string& path);

// For logs, which may be of any size. "-" is standard input, and UTF-16 is given as UTF-8.

/// Streams a file in pieces that end anywhere.
void read_pieces(const std::string& path, const std::function<void(std::string_view)>& take);
/// Streams a file in blocks that end at a line's end.
void read_blocks(const std::string& path, const std::function<void(std::string_view)>& take);

}  // namespace rolecall
