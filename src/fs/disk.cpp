// Reads real files with POSIX calls. It limits the size of files and lines, and does not hang on a
// pipe that has no writer.

#include "rolecall/fs/disk.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "rolecall/text/error.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/utf16.h"

namespace rolecall {
namespace {

constexpr size_t kBlock = size_t{1} << 16;
constexpr size_t kLongestLine = size_t{64} << 20;
constexpr int kWriterWaitMs = 500;

/// A file that is open for reading. The path "-" is standard input.
class File {
 public:
  explicit File(const std::string& path)
      : path_(path),
        descriptor_(path == "-" ? dup(STDIN_FILENO)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0 || fstat(descriptor_, &status_) != 0)
      throw Unreadable(path, {errno, std::generic_category()});
    if (S_ISREG(status_.st_mode) || path == "-") return;
    // Opened the usual way, a FIFO that nothing writes to would hang the run.
    pollfd ready{descriptor_, POLLIN};
    unattended_ = poll(&ready, 1, kWriterWaitMs) == 0;
    fcntl(descriptor_, F_SETFL, O_RDONLY);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  /// Appends up to `bytes` to `text`, and returns how many there were.
  size_t read_into(std::string& text, size_t bytes) {
    const size_t old_size = text.size();
    text.resize(old_size + bytes);
    const ssize_t got = read(descriptor_, text.data() + old_size, bytes);
    if (got < 0) throw Unreadable(path_, {errno, std::generic_category()});
    if (std::exchange(unattended_, false) && got == 0)
      throw Error(format_text("cannot read {}: it is a pipe that nothing writes to", path_));
    text.resize(old_size + static_cast<size_t>(got));
    return static_cast<size_t>(got);
  }

  /// The size of a regular file; zero for a pipe or a device.
  size_t size() const {
    return S_ISREG(status_.st_mode) ? static_cast<size_t>(status_.st_size) : 0;
  }

 private:
  const std::string& path_;
  int descriptor_;
  struct stat status_{};
  bool unattended_ = false;  // a pipe or a device that had nothing to read when it was opened
};

bool is_standard_input(const Path& path, const Disk& disk) {
  return path.name() == "<stdin>" && path == disk.standard_input();
}

/// The path to give the system. A file that is called "-" is not standard input.
std::string system_path(const Path& path) {
  return path.shown().empty() || path.shown() == "-" ? "./" + path.shown() : path.shown();
}

/// Follows links. An entry that we may not look at counts as a file, so that reading it names the
/// cause.
FileKind kind_at(int folder, const char* name) {
  struct stat status{};
  if (fstatat(folder, name, &status, 0) != 0)
    return errno == EACCES ? FileKind::File : FileKind::Missing;
  if (S_ISDIR(status.st_mode)) return FileKind::Folder;
  return S_ISREG(status.st_mode) ? FileKind::File : FileKind::Stream;
}

DirEntry entry_of(const dirent& found, int folder) {
  // The listing gives the kind of most entries, so they need no further system call.
  if (found.d_type == DT_REG) return {.name = found.d_name, .kind = FileKind::File};
  if (found.d_type == DT_DIR) return {.name = found.d_name, .kind = FileKind::Folder};
  struct stat own{};
  return {.name = found.d_name,
          .kind = kind_at(folder, found.d_name),
          .is_link = fstatat(folder, found.d_name, &own, AT_SYMLINK_NOFOLLOW) == 0 &&
                     S_ISLNK(own.st_mode)};
}

std::string read_to_end(File file, const std::string& path) {
  const size_t size = file.size();
  std::string text;
  while (std::max(size, text.size()) <= kLargestFile) {
    const size_t got = file.read_into(text, size > text.size() ? size + 1 : kBlock);
    if (got == 0 || text.size() == size) return text;
    // Reserve the maximum for a long pipe: each reallocation would hold the text twice, while
    // untouched pages cost nothing.
    if (text.size() > kLargestFile / 16) text.reserve(kLargestFile + kBlock);
  }
  throw Error(
      format_text("cannot read {}: it is over the limit of {} MiB", path, kLargestFile >> 20));
}

}  // namespace

Disk::Disk() : FileSystem({"", (std::filesystem::current_path() / "").string()}) {}

FileKind Disk::kind(const Path& path) const {
  if (is_standard_input(path, *this)) return FileKind::Stream;
  return kind_at(AT_FDCWD, system_path(path).c_str());
}

std::string Disk::read(const Path& file, size_t most) const {
  const std::string path = is_standard_input(file, *this) ? "-" : system_path(file);
  if (most == SIZE_MAX) return read_to_end(File(path), path);
  std::string text;
  File(path).read_into(text, most);
  return text;
}

// std::filesystem would parse each entry's path, which costs more than the listing itself.
std::vector<DirEntry> Disk::list(const Path& folder) const {
  const std::string path = system_path(folder);
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(path.c_str()), closedir);
  std::vector<DirEntry> entries;
  while (listing) {
    errno = 0;
    const dirent* found = readdir(listing.get());
    if (found == nullptr) break;
    if (const std::string_view name = found->d_name; name != "." && name != "..")
      entries.push_back(entry_of(*found, dirfd(listing.get())));
  }
  // `errno` is that of `opendir` or of the last `readdir`. A missing folder lists as empty.
  if (errno != 0 && errno != ENOENT && errno != ENOTDIR)
    throw Unreadable(folder.shown(), std::error_code(errno, std::generic_category()));
  return entries;
}

std::optional<std::string> Disk::link_text(const std::string& key) const {
  std::error_code error;
  std::string text = std::filesystem::read_symlink(key, error);
  return error ? std::nullopt : std::optional(std::move(text));
}

std::string read_file(const std::string& path) { return read_to_end(File(path), path); }

void read_pieces(const std::string& path, const std::function<void(std::string_view)>& take) {
  File file(path);
  std::string piece;
  while (piece.size() < 2 && file.read_into(piece, kBlock) > 0) continue;
  const bool is_utf16 = has_utf16_mark(piece);
  for (Utf16Decoder decoder; !piece.empty(); file.read_into(piece, kBlock)) {
    if (is_utf16) piece = decoder.decode(piece);
    take(piece);
    piece.clear();
  }
}

void read_blocks(const std::string& path, const std::function<void(std::string_view)>& take) {
  std::string buffer;
  read_pieces(path, [&](std::string_view piece) {
    const size_t line_end = piece.rfind('\n') + 1;
    if (line_end > 0) {
      take(buffer.append(piece.substr(0, line_end)));
      buffer.clear();
    }
    if (buffer.append(piece.substr(line_end)).size() > kLongestLine)
      throw Error(format_text("{} has a line over the limit of {} MiB", path, kLongestLine >> 20));
  });
  if (!buffer.empty()) take(buffer);
}

}  // namespace rolecall
