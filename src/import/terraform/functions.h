#pragma once

// Terraform's pure functions. What is unknown stays a symbol wherever the rest can be kept.

#include "../stack/values.h"

namespace rolecall::terraform {

struct Call {
  std::string_view name;
  std::span<const Value> arguments;
  Span span;
  ValueArena& arena;

  /// Missing past the last.
  const Value& operator[](size_t index) const;
  /// Nothing unless the argument is a whole number of a sensible size.
  std::optional<int64_t> integer(size_t index) const;
  Value string(std::string_view text) const { return arena.string(text, span); }
  Value number(double value) const { return arena.number(value, span); }
  Value list(std::span<const Value> items) const { return arena.list(items, span); }
  Value answer(Truth result) const {
    return result == Truth::Maybe ? unknown() : ValueArena::boolean(result == Truth::Yes, span);
  }
  /// The same symbol for the same call.
  Value unknown() const;
};

struct Function {
  enum class Needs : uint8_t {
    Nothing,
    Shapes,    // no argument may be wholly unknown
    Items,     // nor may it have further items
    AllKnown,  // nor may any text hold a symbol
  };
  std::string_view name;
  size_t least_arguments;
  Needs needs;
  Value (*apply)(const Call&);
};

std::span<const Function> string_functions();
std::span<const Function> collection_functions();
std::span<const Function> conversion_functions();

/// Missing for an error; unknown for a function that is not implemented.
Value call_function(const Call& call);

Truth equals(const Value& a, const Value& b);
/// `collection[key]`; missing if there is no such.
Value member_at(const Value& collection, const Value& key, ValueArena& arena, Span span);
Values sorted_members(const Value& object);
/// A part of the unknown `whole`, named after it. `suffix` is code, such as `.arn`.
Value unknown_part(const Value& whole, std::string_view suffix, ValueArena& arena, Span span);

}  // namespace rolecall::terraform
