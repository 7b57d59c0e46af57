#pragma once

// Reading files. Each function throws `Error`, with the path and the cause.

#include <functional>
#include <string>
#include <string_view>
#include <system_error>

#include "rolecall/syntax/source.h"
#include "rolecall/text/error.h"

namespace rolecall {

constexpr size_t kLargestFile = size_t{200} << 20;

/// The system refuses to open or read a file or a folder.
struct Unreadable : Error {
  Unreadable(const std::string& path, std::error_code cause);
};

/// The absolute path, with links resolved as far as the file exists. It tells whether two spellings
/// mean one file. Never throws.
std::string real_path(const std::string& path);

/// Reads a whole file; `-` is standard input.
std::string read_file(const std::string& path);
SourcePtr read_source(const std::string& path);

/// Reads to the end, and closes the descriptor. `name` is for messages.
std::string read_descriptor(int descriptor, const std::string& name);

// Like a `Source`, these three give UTF-8 for a file in UTF-16.

/// The first bytes of a file.
std::string read_start(const std::string& path, size_t bytes);

/// Streams a file of any size, in pieces that end anywhere.
void read_pieces(const std::string& path, const std::function<void(std::string_view)>& take);

/// Streams a file of any size, in blocks that end at a line's end.
void read_blocks(const std::string& path, const std::function<void(std::string_view)>& take);

}  // namespace rolecall
