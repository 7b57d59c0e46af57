// Text files that the build compiles into the binary. tools/embed generates the definition.

#pragma once

#include <span>
#include <string_view>

namespace rolecall {

/// A file under rules/, compiled into the binary. `path` is relative to that folder.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

/// Sorted by path.
extern const std::span<const EmbeddedFile> kEmbeddedFiles;

}  // namespace rolecall
