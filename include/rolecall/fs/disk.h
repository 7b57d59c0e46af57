// Reading from the disk. Each function throws `Error`, with the path and the cause.

#pragma once

#include <functional>

#include "rolecall/fs/file_system.h"

namespace rolecall {

/// The real file system. Relative paths start at the process's working folder.
class Disk final : public FileSystem {
 public:
  Disk();

  FileKind kind(const Path& path) const override;
  std::string read(const Path& file, size_t most) const override;
  std::vector<DirEntry> list(const Path& folder) const override;
  std::optional<std::string> link_text(const std::string& key) const override;
};

/// Reads a whole file straight from the disk, bypassing any overlay or git revision.
std::string read_file(const std::string& path);

// These two read logs, which may be of any size. The path "-" is standard input, and UTF-16 is
// converted to UTF-8.

/// Passes a file to `take` in pieces, which may end in the middle of a line.
void read_pieces(const std::string& path, const std::function<void(std::string_view)>& take);
/// Passes a file to `take` in blocks of whole lines.
void read_blocks(const std::string& path, const std::function<void(std::string_view)>& take);

}  // namespace rolecall
