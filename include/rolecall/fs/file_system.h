// The interface through which rolecall reads files and folders. `Disk`, `Overlay` and `GitRevision`
// implement it, and paths and symbolic links work alike in all three.

#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <system_error>
#include <vector>

#include "rolecall/fs/path.h"
#include "rolecall/text/error.h"

namespace rolecall {

constexpr size_t kLargestFile = size_t{200} << 20;

/// Thrown when a file or a folder cannot be opened or read.
struct Unreadable : Error {
  Unreadable(const std::string& path, std::error_code cause);
};

enum class FileKind : uint8_t {
  Missing,
  File,  // also a path that we lack permission to inspect; reading it reports the error
  Folder,
  Stream,  // a pipe or a device
};

struct DirEntry {
  std::string name;
  FileKind kind = FileKind::File;  // for a link, the kind of its target
  bool is_link = false;
};

/// A read-only view of files, which threads may share. It caches symbolic links and repository
/// roots, so it should live for one run only. A "key" is a path's absolute form; see `Path::key`.
class FileSystem {
 public:
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  /// The kind of entry at `path`, after following links.
  virtual FileKind kind(const Path& path) const = 0;
  /// The file's first `most` bytes. Throws `Unreadable`, or `Error` past `kLargestFile`.
  virtual std::string read(const Path& file, size_t most) const = 0;
  /// The folder's entries, unsorted. Empty if there is no such folder. Throws `Unreadable`.
  virtual std::vector<DirEntry> list(const Path& folder) const = 0;
  /// What the link with this key points to; nothing if there is no such link.
  virtual std::optional<std::string> link_text(const std::string& key) const = 0;

  std::string read_all(const Path& file) const { return read(file, SIZE_MAX); }
  /// The first bytes of a file, as UTF-8 if it is in UTF-16.
  std::string read_start(const Path& file, size_t bytes) const;

  const Path& working_folder() const { return working_folder_; }
  /// Resolves a path as it was written, relative to `base` or the working folder. It need not
  /// exist. The result is a folder's path if `spelling` is empty, or ends in a slash, "." or "..".
  Path path(std::string_view spelling, const Path& base) const;
  Path path(std::string_view spelling) const { return path(spelling, working_folder_); }
  /// Like `path`, but the result is always a folder's path.
  Path folder(std::string_view spelling, const Path& base) const;
  /// Turns an entry's path into a folder's path, following the entry if it is a link.
  Path as_folder(const Path& entry) const { return folder(entry.name(), entry.folder()); }
  /// Like `path`, for a command-line argument, where "-" is standard input.
  Path argument(std::string_view word) const { return word == "-" ? standard_input() : path(word); }
  /// The path of standard input, which counts as a file named <stdin> in the working folder.
  Path standard_input() const { return working_folder_.child("<stdin>"); }

  /// The final target of `path` if it is a link, and otherwise `path` itself.
  Path target(const Path& path) const;
  /// The root of the git work tree that holds the given folder; an empty `Path` if there is none.
  Path repository_of(std::string_view folder_key) const;

 protected:
  explicit FileSystem(Path working_folder) : working_folder_(std::move(working_folder)) {}

  /// The form in which to print a path that was reached through ".." or a link, such as a/../b.
  virtual std::string shown_for(const Path& path, bool absolute) const;

 private:
  /// `link_text`, cached.
  std::optional<std::string> known_link(const std::string& key) const;
  /// The key of the folder reached by following the path `steps` from the folder `from`.
  /// `links_left` stops a loop of links.
  std::string follow(std::string from, std::string_view steps, int& links_left) const;

  Path working_folder_;
  mutable std::mutex lock_;
  mutable std::map<std::string, std::optional<std::string>> links_;
  mutable std::map<std::string, Path, std::less<>> repositories_;  // by folder
};

}  // namespace rolecall
