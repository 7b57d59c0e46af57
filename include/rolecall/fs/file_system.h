// The one way to read files and folders. `Disk`, `Overlay` and `GitRevision` implement it, and
// paths and links work alike in all three.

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

/// A file or a folder cannot be opened or read.
struct Unreadable : Error {
  Unreadable(const std::string& path, std::error_code cause);
};

enum class FileKind : uint8_t {
  Missing,
  File,  // also one that we may not look at; reading it will say so
  Folder,
  Stream,  // a pipe or a device
};

struct DirEntry {
  std::string name;
  FileKind kind = FileKind::File;  // for a link, of its target
  bool is_link = false;
};

/// Threads may share one. It remembers links, so it should live for one run.
class FileSystem {
 public:
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  /// Follows links.
  virtual FileKind kind(const Path& path) const = 0;
  /// The file's first `most` bytes. Throws `Unreadable`, or `Error` past `kLargestFile`.
  virtual std::string read(const Path& file, size_t most) const = 0;
  /// In no order. Empty if there is no such folder. Throws `Unreadable`.
  virtual std::vector<DirEntry> list(const Path& folder) const = 0;
  /// What the link with this key points to; nothing if there is no such link.
  virtual std::optional<std::string> link_text(const std::string& key) const = 0;

  std::string read_all(const Path& file) const { return read(file, SIZE_MAX); }
  /// The first bytes of a file, as UTF-8 if it is in UTF-16.
  std::string read_start(const Path& file, size_t bytes) const;

  const Path& working_folder() const { return working_folder_; }
  /// What `spelling` names, starting from `base` or the working folder. It need not exist. It is a
  /// folder's path if the spelling is empty, or ends in a slash, "." or "..".
  Path path(std::string_view spelling, const Path& base) const;
  Path path(std::string_view spelling) const { return path(spelling, working_folder_); }
  /// The same, always taken as a folder.
  Path folder(std::string_view spelling, const Path& base) const;
  /// An entry taken as a folder, through its link if it is one.
  Path as_folder(const Path& entry) const { return folder(entry.name(), entry.folder()); }
  /// The same as `path` for a word on the command line, where "-" is standard input.
  Path argument(std::string_view word) const { return word == "-" ? standard_input() : path(word); }
  /// It counts as a file in the working folder.
  Path standard_input() const { return working_folder_.child("<stdin>"); }

  /// Where `path` leads if it is a link, and else `path` itself.
  Path target(const Path& path) const;
  /// The top of the git work tree that holds the folder with this key; no path if there is none.
  Path repository_of(std::string_view folder_key) const;

 protected:
  explicit FileSystem(Path working_folder) : working_folder_(std::move(working_folder)) {}

  /// How to show a path whose own spelling would be roundabout, such as a/../b.
  virtual std::string shown_for(const Path& path, bool absolute) const;

 private:
  std::optional<std::string> known_link(const std::string& key) const;
  /// The key of the folder that `steps` lead to. `links_left` bounds a loop of links.
  std::string follow(std::string from, std::string_view steps, int& links_left) const;

  Path working_folder_;
  mutable std::mutex lock_;
  mutable std::map<std::string, std::optional<std::string>> links_;
  mutable std::map<std::string, Path, std::less<>> repositories_;  // by folder
};

}  // namespace rolecall
