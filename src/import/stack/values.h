// Helpers to create and read evaluated values, shared by the evaluators of all formats. A value
// that cannot be known statically is an "unknown", whose text is a symbol (see text/symbol.h).

#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "rolecall/import/workspace.h"
#include "rolecall/syntax/value.h"
#include "rolecall/text/truth.h"

namespace rolecall {

using Values = std::vector<Value>;

/// Allocates values that live as long as the `owner` source. Throws `Error` once evaluation exceeds
/// its budget of memory and work.
class ValueArena {
 public:
  ValueArena(const Source& owner, Comparing* comparing) : owner_(owner), comparing_(comparing) {}

  const Source& owner() const { return owner_; }
  /// Null unless the evaluation is for `diff`.
  Comparing* comparing() const { return comparing_; }
  /// Whether nothing may be approximated; see `Comparing`.
  bool is_exact() const { return comparing_ != nullptr; }
  std::string_view keep_text(std::string_view text);
  /// Charges memory (in bytes) or work (in comparable units) to the budget.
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
  /// An unknown value, shown as `${name}`.
  Value unknown(std::string_view name, Span span);
  /// An unknown that equals every other with the same `operation` and `inputs`. The inputs may be
  /// secrets, so only their hash is kept, and `name` must not quote them. A result keeps the first
  /// name that it is given. Different results with the same name get a suffix such as " #2".
  Value unknown_result(std::string_view name, std::string_view operation,
                       std::span<const Value> inputs, Span span);
  /// An unknown, shown as `${name}`, that replaces a value which is secret or unusable. Its symbol
  /// includes a hash of `hidden`, so `diff` notices when that value changes.
  Value hiding(std::string_view name, const Value& hidden, Span span);
  /// Like `hiding`, for a value that its format marks as sensitive.
  Value secret(std::string_view name, const Value& hidden, Span span) {
    Value result = hiding(name, hidden, span);
    result.secret = static_cast<bool>(hidden);
    return result;
  }
  /// An unknown that replaces `given`, which cannot be used. It is like `hiding` in an exact
  /// evaluation, and otherwise like `unknown`.
  Value unknown_from(std::string_view name, const Value& given, Span span) {
    return is_exact() ? hiding(name, given, span) : unknown(name, span);
  }
  /// The guard (see model/holder.h) that says that the unknown `condition` holds, or does not.
  std::string_view guard(const Value& condition, bool holds = true);
  /// An item of a collection that is there only if `guard` holds. In an exact evaluation it is an
  /// unknown that `unguarded` can open, so code that does not expect it cannot lose the guard.
  /// Otherwise it is `item`, marked as `spread`.
  Value guarded(Value item, std::string_view guard);
  /// A hash of the value's content, whatever its place and layout.
  size_t hash_of(const Value& value);
  Value list(std::span<const Value> items, Span span) {
    return container(Value::Kind::Array, items, span);
  }
  Value object(std::span<const Value> members, Span span) {
    return container(Value::Kind::Object, members, span);
  }
  /// A copy of `old` with its items replaced.
  Value with_items(Value old, std::span<const Value> items);

  /// `value` as a JSON string that keeps a link to `value`, so that findings can point into it.
  Value encoded(const Value& value, Span span);
  /// The string `text`, with a link to `value` as the data that it encodes.
  Value standing_for(std::string_view text, const Value& value, Span span);

 private:
  Value container(Value::Kind kind, std::span<const Value> items, Span span);
  void add_to_hash(size_t& hash, const Value& value);

  const Source& owner_;
  Comparing* comparing_;
  size_t spent_ = 0;
  std::unordered_map<size_t, std::string_view> symbols_;  // of unknown results, by their hash
  std::unordered_map<std::string, size_t> names_;         // how many results share each name
};

struct Unguarded {
  Value item;
  std::string guard;
};
/// Opens a result of `ValueArena::guarded`. Any other item is returned as it is, with no guard.
Unguarded unguarded(const Value& item);
/// The items of a list, or a single value as a list of one, each opened by `unguarded`.
std::vector<Unguarded> unguarded_items(const Value& list);

/// The name of an unknown, without the `${}` around it.
std::string bare_name(const Value& unknown);
/// Whether any text or key in the value has an unknown part.
bool holds_symbol(const Value& value);

/// A name for the unknown result of the expression at `span`: its source text on one line. The name
/// is cut before any object, heredoc or secret, so that reports do not quote their content.
std::string expression_name(Span span);

/// `value` as the member `key` of an object. The key must outlive it.
Value keyed(std::string_view key, Value value, Span key_span = {});
/// `value` as the result of the expression at `span`. Its items keep their own spans.
Value placed(Value value, Span span);
/// `value` with the span and key of `old`, to replace it.
Value in_place_of(const Value& old, const Value& value);

/// Compares names ignoring case and underscores, so `role_name` equals `roleName` and `RoleName`.
bool same_name(std::string_view a, std::string_view b);

/// Returns the first of the named members that is set and not null, comparing with `same_name`. If
/// `object` is a list, as nested blocks are, its first item is used. With no such member the result
/// is missing, or unknown if the object is unknown or may have more members.
const Value& property(const Value& object, std::string_view name, std::string_view alias = {},
                      std::string_view other = {});

/// Whether the value is unknown, or is a collection that may have further items.
bool is_open(const Value& value);
/// Reads a Boolean, which may be given as a string. A missing or null value gives `otherwise`, and
/// any other value gives `Maybe`.
Truth truth_of(const Value& value, bool otherwise = false);

/// Compact JSON with sorted keys. Symbols are kept in the text.
std::string encode_json(const Value& value);

/// Parses a string of JSON or YAML into its documents. A value that is not a string is returned as
/// it is, and text that does not parse gives one unknown.
Values decode_data(const Value& value);

}  // namespace rolecall
