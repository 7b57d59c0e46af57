// The text of an input file (`Source`), ranges and positions in it, and edits to it.

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rolecall/fs/path.h"

namespace rolecall {

class FileSystem;
class Source;

/// A range of bytes in a source. Valid while the source lives.
struct Span {
  const Source* source = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool operator==(const Span&) const = default;
  explicit operator bool() const { return source != nullptr; }
  std::string_view text() const;
  bool contains(Span other) const {
    return source == other.source && begin <= other.begin && other.end <= end;
  }
};

/// A line and a column, both counted from 1. A byte order mark takes no column.
struct Position {
  uint32_t line = 1;
  uint32_t column = 1;  // in code points
  uint32_t utf16_column = 1;

  auto operator<=>(const Position&) const = default;
};

/// Where `span` lies in a real file. A span in an embedded source (see `Source::embed`) maps to the
/// whole string that holds that source.
Span in_file(Span span);

/// A file's text, and the memory of everything parsed from it. Once parsing is over, threads may
/// share it.
class Source {
 public:
  /// UTF-16 with a byte order mark is decoded.
  Source(Path path, std::string text);
  /// For text that is in no file.
  Source(const std::string& name, std::string text)
      : Source(Path::of_text(name), std::move(text)) {}
  /// The same text, with nothing parsed from it yet.
  std::shared_ptr<const Source> fresh_copy() const;

  const Path& path() const { return path_; }
  std::string_view text() const { return text_; }
  /// Whether the file is UTF-16. If so, `text` is not the file's bytes, and cannot be edited in
  /// place.
  bool was_utf16() const { return was_utf16_; }
  /// Where the content starts: after the byte order mark, if there is one.
  uint32_t start() const;
  Span span(size_t begin, size_t end) const;
  Position position(uint32_t offset) const;

  /// `keep_all` and `keep` copy their argument into memory that lives as long as the source.
  template <typename Item, size_t kCount>
  std::span<const Item> keep_all(std::span<Item, kCount> items) const {
    auto* copy =
        static_cast<std::remove_const_t<Item>*>(allocate(items.size_bytes(), alignof(Item)));
    std::ranges::uninitialized_copy(items, std::span(copy, items.size()));
    return {copy, items.size()};
  }
  std::string_view keep(std::string_view text) const;

  /// Makes a source for a document inside one of this source's strings, such as a JSON policy in a
  /// YAML value. `holder` is that string, and findings in the document point at it.
  const Source& embed(std::string text, Span holder) const;
  /// The string that holds this source, if it is embedded.
  Span holder() const { return holder_; }

  // Importers use the functions below to limit what a report may quote; see excerpt.h.

  /// Marks a file in which any value may be a secret, such as a Terraform plan. Findings then show
  /// only the value that they are about.
  void conceal() const { concealed_ = true; }
  bool is_concealed() const { return concealed_; }
  /// Records the span of a value that its format marks as secret.
  void mark_secret(Span secret) const;
  /// The marked secrets that overlap `span`, in order.
  std::vector<Span> secrets_in(Span span) const;
  /// Records a span that holds a policy or a statement and nothing else, so it is safe to quote.
  void mark_policy(Span policy) const;
  /// The marked policy that contains `span`; no span if there is none.
  Span policy_around(Span span) const;

 private:
  void* allocate(size_t bytes, size_t alignment) const {
    return arena_.allocate(bytes + 1, alignment);
  }
  Position advance(Position position, size_t from, size_t to) const;

  Path path_;
  std::string text_;
  Span holder_;
  bool was_utf16_;
  mutable bool concealed_ = false;
  mutable std::map<uint32_t, uint32_t> secrets_;   // start offset to end offset
  mutable std::map<uint32_t, uint32_t> policies_;  // likewise
  mutable std::pmr::monotonic_buffer_resource arena_;
  mutable std::mutex lock_;
  /// The position at each KiB of the text, filled on demand, so that `position` stays cheap even on
  /// a very long line.
  mutable std::vector<Position> checkpoints_;
  mutable std::vector<std::unique_ptr<Source>> embedded_;
};

using SourcePtr = std::shared_ptr<const Source>;

/// Reads a whole file. Throws `Error`.
SourcePtr read_source(const FileSystem& files, const Path& path);

/// Replaces a range of a file's bytes.
struct Edit {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::string text;

  bool operator==(const Edit&) const = default;
};

/// `edits` must be sorted and must not overlap.
std::string apply_edits(std::string_view text, const std::vector<Edit>& edits);

}  // namespace rolecall
