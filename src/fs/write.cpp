// Replaces a file by writing a temporary file beside it and renaming that. Streams, such as
// /dev/stdout, are appended to.

#include "rolecall/fs/write.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <filesystem>
#include <optional>
#include <tuple>

#include "rolecall/fs/disk.h"
#include "rolecall/fs/path.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

Error write_error(const std::string& path) {
  return Error{format_text("cannot write {}: {}", path, std::generic_category().message(errno))};
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }
  int number() const { return number_; }

 private:
  int number_;
};

/// Blocks signals during its lifetime, so that an interrupted run leaves no temporary file.
class SignalsDeferred {
 public:
  SignalsDeferred() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsDeferred(const SignalsDeferred&) = delete;
  SignalsDeferred& operator=(const SignalsDeferred&) = delete;
  ~SignalsDeferred() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

void write_all(int descriptor, std::string_view text, const std::string& path) {
  if (descriptor < 0) throw write_error(path);
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0) throw write_error(path);
    text.remove_prefix(static_cast<size_t>(written));
  }
}

/// The open descriptor of this process that `path` refers to, as /dev/stdout does. If it is
/// redirected to a log, opening the path again would write from the start of that log.
std::optional<int> own_descriptor(const std::string& path, const struct stat& target) {
  int named = -1;
  const std::string_view number = after_last(path, '/');
  if (path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/"))
    std::from_chars(number.begin(), number.end(), named);
  for (const int descriptor : {named, STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open{};
    if (fstat(descriptor, &open) == 0 && open.st_dev == target.st_dev &&
        open.st_ino == target.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

/// Opens a new file in the folder of `target`, and puts its path in `temporary`.
int create_beside(const std::filesystem::path& target, mode_t mode, std::string& temporary) {
  // In a container every run has the same process id, so the name may be taken.
  for (auto number = static_cast<unsigned>(getpid());; ++number) {
    temporary =
        target.parent_path() / ("." + std::string(kTemporaryExtension) + std::to_string(number));
    const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

/// `path` with every link resolved.
Path real_file(const std::string& path) {
  const Disk disk;
  return disk.target(disk.path(path));
}

/// Replaces a file atomically. With `expected`, it throws unless the file still holds that text.
void replace_whole(const std::string& path, std::optional<std::string_view> expected,
                   std::string_view text) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  // Check the mode bits as well, because `access` lets root write, and most CI jobs run as root.
  if (exists && ((old.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0))
    throw Error(format_text("cannot write {}: it is read-only", path));
  const std::string target = exists ? real_file(path).key() : path;
  const SignalsDeferred deferred;
  std::string temporary;
  const Descriptor file(create_beside(target, exists ? 0600 : 0666, temporary));
  if (file.number() < 0) throw write_error(path);
  try {
    write_all(file.number(), text, path);
    if (exists) {
      std::ignore = fchown(file.number(), old.st_uid, old.st_gid);  // only root may give files away
      if (fchmod(file.number(), old.st_mode) != 0 || fsync(file.number()) != 0)
        throw write_error(path);
    }
    if (expected && read_file(path) != *expected)
      throw Error(
          format_text("{} changed after it was read, so it is left as it is; run again", path));
    if (rename(temporary.c_str(), target.c_str()) != 0) throw write_error(path);
  } catch (const Error&) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

void make_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw Error(format_text("cannot make {}: {}", path, error.message()));
}

bool is_stream(const std::string& path) {
  struct stat target{};
  return stat(path.c_str(), &target) == 0 &&
         (!S_ISREG(target.st_mode) || own_descriptor(path, target));
}

void write_file(const std::string& path, std::string_view text) {
  if (!is_stream(path)) {
    replace_whole(path, std::nullopt, text);
    return;
  }
  struct stat target{};
  const std::optional<int> own =
      stat(path.c_str(), &target) == 0 ? own_descriptor(path, target) : std::nullopt;
  const Descriptor stream(own ? dup(*own) : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  write_all(stream.number(), text, path);
}

void replace_file(const std::string& path, std::string_view expected, std::string_view text) {
  if (is_stream(path)) throw Error(format_text("cannot fix {}: it is not a regular file", path));
  replace_whole(path, expected, text);
}

void update_file(const std::string& path, const std::function<std::string(std::string)>& change) {
  // The file itself is replaced, so the lock is on its folder. That leaves no lock file behind.
  const std::string folder(real_file(path).folder_key());
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.number() < 0 || flock(lock.number(), LOCK_EX) != 0) throw write_error(path);
  const bool has_text = access(path.c_str(), F_OK) == 0 && !is_stream(path);
  write_file(path, change(has_text ? read_file(path) : ""));
}

}  // namespace rolecall
