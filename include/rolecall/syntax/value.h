// `Value`, the JSON-like tree that every input format is parsed or evaluated to, and helpers that
// validate rolecall's own file formats.

#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "rolecall/syntax/source.h"
#include "rolecall/text/error.h"

namespace rolecall {

struct Value;

/// Where one part of a composed string comes from; see compose.h.
struct Piece {
  uint32_t offset = 0;  // where the part starts in the string
  Span from;
  bool literal = false;  // the text at `from` is this part, byte for byte
};

/// What a value was made from, beyond its text.
struct Provenance {
  /// The data that a string encodes, as with `jsonencode`. For a YAML tag such as `!Ref`, the tag's
  /// argument, with the tag's name as its key.
  const Value* structure = nullptr;
  std::span<const Piece> pieces;
};

/// A node of the tree. It owns nothing, so it is cheap to copy, and valid while its source lives.
/// Objects keep their members in file order, repeated keys included. Strings and keys may hold
/// symbols (see symbol.h).
struct Value {
  /// `Missing` is what a failed lookup returns. `Unknown` is a value that exists but cannot be
  /// determined, such as a placeholder.
  enum class Kind : uint8_t { Missing, Null, Bool, Number, String, Array, Object, Unknown };

  Kind kind = Kind::Missing;
  bool computed = false;  // `span` holds an expression that gave this value, not a literal

  /// This item stands for any number of items, possibly none, such as an element of a `for`
  /// expression whose condition is unknown.
  bool spread = false;
  bool defaulted = false;  // a default that a tool filled in, rather than the author
  bool is_set = false;     // a Terraform set: a list whose items are also its keys
  bool secret = false;     // an unknown that replaces a sensitive value
  uint8_t depth = 0;       // for an evaluated collection, how deeply it nests
  Span span;
  std::string_view text;  // a scalar's content; for an unknown, a symbol
  const Value* first_item = nullptr;
  uint32_t item_count = 0;
  uint32_t key_begin = 0;
  uint32_t key_end = 0;
  uint32_t weight = 0;   // for an evaluated collection, how many values it holds at any depth
  std::string_view key;  // set on the members of an object
  const Provenance* made_of = nullptr;

  explicit operator bool() const { return kind != Kind::Missing; }
  bool is_string() const { return kind == Kind::String; }
  bool is_array() const { return kind == Kind::Array; }
  bool is_object() const { return kind == Kind::Object; }
  bool is_unknown() const { return kind == Kind::Unknown; }
  bool is_scalar() const { return kind == Kind::Bool || kind == Kind::Number || is_string(); }

  /// An array's elements or an object's members.
  std::span<const Value> items() const { return {first_item, item_count}; }
  /// An array's elements, or this value as a list of one; empty if it is missing or null.
  std::span<const Value> as_list() const;
  /// The last member of that name, or a missing value.
  const Value& operator[](std::string_view name) const;
  Span key_span() const { return key_end == 0 ? span : Span{span.source, key_begin, key_end}; }
  /// "a string", "a list" and so on.
  std::string_view kind_name() const;

  /// Copies `items` into the memory of `owner`, and makes them this value's.
  void set_items(std::span<const Value> items, const Source& owner);
};

/// A copy of `value` that lives as long as `owner`.
inline const Value& keep(const Value& value, const Source& owner) {
  Value holder;
  holder.set_items({&value, 1}, owner);
  return *holder.first_item;
}

constexpr size_t kDeepestNesting = 200;

/// Thrown for text that does not parse. `what()` is the cause, without the location.
struct SyntaxError : Error {
  SyntaxError(Span where, const std::string& cause) : Error(cause), span(where) {}
  Span span;
};

/// Thrown for text that exceeds a limit, such as `kDeepestNesting`.
struct LimitError : SyntaxError {
  using SyntaxError::SyntaxError;
};

/// An `Error` that starts with the path, line and column of `span`.
Error error_at(Span span, std::string_view message);

/// Throws unless `object` is an object whose keys are all in `known`, with none repeated. This and
/// the helpers below are for rolecall's own formats.
void expect_keys_among(const Value& object, std::span<const std::string_view> known);
inline void expect_keys(const Value& object, std::initializer_list<std::string_view> known) {
  expect_keys_among(object, known);
}

/// The text of the member `name`. Throws if it is missing, empty or not a scalar.
std::string_view expect_text(const Value& object, std::string_view name);
/// The text of `value`, or `otherwise` if it is missing. Throws if it is not a scalar.
std::string_view text_or(const Value& value, std::string_view otherwise);
/// The texts of a scalar or of a list of scalars.
std::vector<std::string_view> expect_texts(const Value& value);
/// The index of the value's text in `choices`, or 0 if the value is missing. Throws for other text.
size_t expect_choice(const Value& value, std::initializer_list<std::string_view> choices);
/// False if the value is missing.
bool expect_bool(const Value& value);
/// An object's members; none if it is missing or null.
std::span<const Value> expect_members(const Value& value);

}  // namespace rolecall
