// Terraform's pure functions. They keep the known parts of partly unknown arguments where they can:
// `format("%s-node", var.x)` gives a string with a symbol for `var.x`.

#pragma once

#include "../stack/values.h"

namespace rolecall::terraform {

/// One function call with its evaluated arguments, and helpers to build the result.
struct Call {
  std::string_view name;
  std::span<const Value> arguments;
  Span span;
  ValueArena& arena;

  /// The argument at `index`, or a missing value if there are too few.
  const Value& operator[](size_t index) const;
  /// The argument as an integer. Returns nothing unless it is whole and below 1e15 in magnitude.
  std::optional<int64_t> integer(size_t index) const;
  Value string(std::string_view text) const { return arena.string(text, span); }
  Value number(double value) const { return arena.number(value, span); }
  Value list(std::span<const Value> items) const { return arena.list(items, span); }
  Value answer(Truth result) const {
    return result == Truth::Maybe ? unknown() : ValueArena::boolean(result == Truth::Yes, span);
  }
  /// An unknown result. Calls with the same function and arguments get the same symbol.
  Value unknown() const;
};

struct Function {
  /// How much of the arguments must be known. If less is, the result is unknown and `apply` is not
  /// called.
  enum class Needs : uint8_t {
    Nothing,
    Shapes,    // no argument may be wholly unknown
    Items,     // also, no collection may have an unknown number of items
    AllKnown,  // also, no string or key may hold a symbol
  };
  std::string_view name;
  size_t least_arguments;
  Needs needs;
  Value (*apply)(const Call&);
};

std::span<const Function> string_functions();
std::span<const Function> collection_functions();
std::span<const Function> conversion_functions();

/// Returns a missing value on an error, and an unknown for a function that is not implemented.
Value call_function(const Call& call);

/// Whether the call's result would keep all that its unknown arguments could change. Most functions
/// only approximate on unknowns: `replace` leaves one as it is, and `lookup` drops its default.
bool is_exact(const Call& call);

/// Terraform's `==`. Returns `Maybe` if unknown parts could decide it either way.
Truth equals(const Value& a, const Value& b);
/// `collection[key]`, or a missing value if there is no such item.
Value member_at(const Value& collection, const Value& key, ValueArena& arena, Span span);
Values sorted_members(const Value& object);
/// An unknown for a part of the unknown `whole`, named as `whole` plus a `suffix` such as `.arn`.
Value unknown_part(const Value& whole, std::string_view suffix, ValueArena& arena, Span span);

}  // namespace rolecall::terraform
