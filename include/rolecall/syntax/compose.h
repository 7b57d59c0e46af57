#pragma once

// Strings that are put together from parts, and the documents inside them.

#include <string>
#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Builds a string that remembers where each part of it was written.
class Composer {
 public:
  /// `text` is what the source spells at `from`, perhaps with other indentation or with escapes.
  void append_written(std::string_view text, Span from);
  /// `text` is the result of the expression at `from`.
  void append_result(std::string_view text, Span from);
  /// Part of a string, with the origins that it has.
  void append_part(const Value& string, size_t begin, size_t end);

  const std::string& text() const { return text_; }
  /// The string, which lives as long as `owner`.
  Value finish(Span span, const Source& owner) const;

 private:
  std::string text_;
  std::vector<Piece> pieces_;
};

/// Where a range of a composed string was written.
Span written_at(const Value& string, size_t begin, size_t end);

/// The JSON that `string` holds. Where its text was written out, the spans point there. Throws
/// `SyntaxError`.
Value parse_held_json(const Value& string);

/// The YAML documents that `string` holds. Every span is the string's. Throws `SyntaxError`.
std::vector<Value> parse_held_yaml(const Value& string);

}  // namespace rolecall
