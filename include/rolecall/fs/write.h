// Writes files so that a failure never leaves one half written. Each function throws `Error`, with
// the path and the cause.

#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace rolecall {

/// Creates a folder and any missing parents, like `mkdir -p`.
void make_folder(const std::string& path);

/// Whether a write to `path` appends instead of replacing: it is a device, a pipe, or a file that
/// this process has open, such as a redirected /dev/stdout.
bool is_stream(const std::string& path);

/// Replaces a file atomically, through any symbolic link, and keeps its mode and owner. If `path`
/// is a stream, it appends instead.
void write_file(const std::string& path, std::string_view text);

/// Like `write_file`, for a regular file that must still hold `expected`. If it does not, this
/// throws and leaves the file as it is.
void replace_file(const std::string& path, std::string_view expected, std::string_view text);

/// Replaces a file with what `change` makes of its text, which is empty for a new file or a stream.
/// Processes that update one file at once take turns.
void update_file(const std::string& path, const std::function<std::string(std::string)>& change);

}  // namespace rolecall
