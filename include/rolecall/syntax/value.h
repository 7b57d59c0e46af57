#pragma once

// The one tree that every input format is parsed to.

#include <initializer_list>
#include <span>
#include <string_view>

#include "rolecall/syntax/source.h"
#include "rolecall/text/error.h"

namespace rolecall {

struct Value;

/// Where one part of a composed string comes from.
struct Piece {
  uint32_t offset = 0;  // in the string
  Span from;
  bool literal = false;  // it stands there byte for byte
};

/// What a value was made from, beyond its text.
struct Provenance {
  const Value* structure = nullptr;  // the data that a string encodes, or what a YAML tag is on
  std::span<const Piece> pieces;
};

/// A view: cheap to copy, and valid while its source lives. Objects keep their members in file
/// order, repeated keys included. Strings and keys may hold symbols.
struct Value {
  enum class Kind : uint8_t { Missing, Null, Bool, Number, String, Array, Object, Unknown };

  Kind kind = Kind::Missing;
  bool computed = false;  // the result of the expression at `span`, and not its text

  bool spread = false;     // an item that stands for any number of them, none included
  bool defaulted = false;  // a tool filled it in
  bool is_set = false;     // a list whose items are their own keys
  uint8_t depth = 0;       // of an evaluated collection
  Span span;
  std::string_view text;  // a scalar's content; for an unknown, a symbol
  const Value* first_item = nullptr;
  uint32_t item_count = 0;
  uint32_t key_begin = 0;
  uint32_t key_end = 0;
  uint32_t weight = 0;   // of an evaluated collection: its values at any depth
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

/// Text that does not parse. `what()` is the cause.
struct SyntaxError : Error {
  SyntaxError(Span where, const std::string& cause) : Error(cause), span(where) {}
  Span span;
};

/// Text that is over one of the stated limits.
struct LimitError : SyntaxError {
  using SyntaxError::SyntaxError;
};

/// An `Error` that starts with the path, line and column of `span`.
Error error_at(Span span, std::string_view message);

/// Throws unless `object` is an object with no keys but `known`, each once. For our own formats.
void expect_keys_among(const Value& object, std::span<const std::string_view> known);
inline void expect_keys(const Value& object, std::initializer_list<std::string_view> known) {
  expect_keys_among(object, known);
}

/// The member `name` of `object`. Throws if it is not a scalar, or is absent without a default.
std::string_view expect_text(const Value& object, std::string_view name);
std::string_view text_or(const Value& value, std::string_view otherwise);
/// A scalar or a list of them.
std::vector<std::string_view> expect_texts(const Value& value);
/// The index of the value's text among `choices`; the first if it is missing.
size_t expect_choice(const Value& value, std::initializer_list<std::string_view> choices);
bool expect_bool(const Value& value);
/// An object's members; none if it is missing or null.
std::span<const Value> expect_members(const Value& value);

}  // namespace rolecall
