#pragma once

// Writing files without losing what they hold. Each function throws `Error`, with the path and the
// cause.

#include <functional>
#include <string>
#include <string_view>

namespace rolecall {

/// With the folders above it, unless it exists.
void make_folder(const std::string& path);

/// Whether writing to `path` adds to it: it is a device, a pipe, or one of our open descriptors.
bool is_stream(const std::string& path);

/// Appends to a stream. A file is replaced whole or not at all, through any symbolic link, and
/// keeps its mode and owner.
void write_file(const std::string& path, std::string_view text);

/// The same for a file that must still hold `expected`. If it does not, it is left as it is.
void replace_file(const std::string& path, std::string_view expected, std::string_view text);

/// Replaces a file with what `change` makes of its text, which is empty for a new file or a stream.
/// Processes that update one file at once take turns.
void update_file(const std::string& path, const std::function<std::string(std::string)>& change);

}  // namespace rolecall
