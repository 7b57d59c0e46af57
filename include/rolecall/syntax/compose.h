// Builds strings from parts, as a Terraform template does, and parses the JSON or YAML inside a
// string. Tracking the parts lets a finding point at the right line of a heredoc.

#pragma once

#include <string>
#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Builds a string that remembers where each part of it was written.
class Composer {
 public:
  /// Appends literal text that is written at `from`, perhaps with other indentation or with
  /// escapes. If its lines cannot be found there, it is treated as in `append_result`.
  void append_written(std::string_view text, Span from);
  /// Appends text that is the result of the expression at `from`.
  void append_result(std::string_view text, Span from);
  /// Appends a byte range of another composed string, and keeps the origins of its parts.
  void append_part(const Value& string, size_t begin, size_t end);

  const std::string& text() const { return text_; }
  /// Returns the string as a `Value`, which lives as long as `owner`.
  Value finish(Span span, const Source& owner) const;

 private:
  std::string text_;
  std::vector<Piece> pieces_;
};

/// Where a range of a composed string was written.
Span written_at(const Value& string, size_t begin, size_t end);

/// Parses the JSON inside `string`. Where the string's text is literal in a file, the spans point
/// there. Throws `SyntaxError`.
Value parse_embedded_json(const Value& string);

/// Parses the YAML documents inside `string`. `in_file` maps each of their spans to the whole
/// string. Throws `SyntaxError`.
std::vector<Value> parse_embedded_yaml(const Value& string);

}  // namespace rolecall
