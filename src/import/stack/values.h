#pragma once

// Making and reading the values that the evaluators of all formats share.

#include <string>
#include <unordered_map>
#include <vector>

#include "rolecall/syntax/value.h"
#include "rolecall/text/truth.h"

namespace rolecall {

using Values = std::vector<Value>;

/// Makes values that live as long as its source. Throws `Error` once they take too much room.
class ValueArena {
 public:
  explicit ValueArena(const Source& owner) : owner_(owner) {}

  const Source& owner() const { return owner_; }
  std::string_view keep_text(std::string_view text);
  /// Counts work or memory against the limit, in bytes or their like.
  void spend(size_t amount);

  Value string(std::string_view text, Span span);
  Value number(double value, Span span);
  static Value boolean(bool value, Span span) {
    return {.kind = Value::Kind::Bool,
            .computed = true,
            .span = span,
            .text = value ? "true" : "false"};
  }
  static Value null(Span span) {
    return {.kind = Value::Kind::Null, .computed = true, .span = span};
  }
  /// The symbol `${name}`.
  Value unknown(std::string_view name, Span span);
  /// An unknown that equals every other with the same `operation` and `inputs`. The inputs may be
  /// secrets, so only their hash is kept, and `name` must not quote them. The first name that is
  /// given to a result stays; different results with one name are numbered.
  Value unknown_result(std::string_view name, std::string_view operation,
                       std::span<const Value> inputs, Span span);
  /// The symbol `${name}` in place of a value that must not be shown, or cannot be used. It is
  /// another symbol once that value changes, so `diff` notices.
  Value hiding(std::string_view name, const Value& hidden, Span span);
  Value list(std::span<const Value> items, Span span) {
    return container(Value::Kind::Array, items, span);
  }
  Value object(std::span<const Value> members, Span span) {
    return container(Value::Kind::Object, members, span);
  }
  /// `old` with other items.
  Value with_items(Value old, std::span<const Value> items);

  /// JSON text that remembers the value it was made from.
  Value encoded(const Value& value, Span span);
  Value standing_for(std::string_view text, const Value& value, Span span);

 private:
  Value container(Value::Kind kind, std::span<const Value> items, Span span);
  void add_to_hash(size_t& hash, const Value& value);

  const Source& owner_;
  size_t spent_ = 0;
  std::unordered_map<size_t, std::string_view> symbols_;  // of unknown results, by their hash
  std::unordered_map<std::string, size_t> names_;         // how many results have each
};

/// The expression at `span` on one line, as the name of its unknown result. It ends before any
/// object, heredoc or secret, as those hold more than the expression is about.
std::string expression_name(Span span);

/// `value` as the member `key` of an object. The key must outlive it.
Value keyed(std::string_view key, Value value, Span key_span = {});
/// `value` as the result of the expression at `span`. Its items keep their own places.
Value placed(Value value, Span span);
/// `value` in the place of `old`, under its key.
Value in_place_of(const Value& old, const Value& value);

/// Whether two names are the same, whichever of snake, camel and Pascal case each is in.
bool same_name(std::string_view a, std::string_view b);

/// The first of these members that is set; missing if none is. Of a block that is given as a list,
/// the first counts. If the object is unknown, or may have more members, so is the result.
const Value& property(const Value& object, std::string_view name, std::string_view alias = {},
                      std::string_view other = {});

/// Whether the value is unknown, or is a collection that may have further items.
bool is_open(const Value& value);
/// Booleans may come as strings. A missing value is `otherwise`.
Truth truth_of(const Value& value, bool otherwise = false);

/// Compact, with its keys sorted and its symbols kept.
std::string encode_json(const Value& value);

/// The data in a string of JSON or YAML, or `value` itself if it is no string. Unknown if it does
/// not parse.
Values decode_data(const Value& value);

}  // namespace rolecall
