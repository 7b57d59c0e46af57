// The part of building a `Value` tree that the JSON and YAML parsers share.

#pragma once

#include <vector>

#include "rolecall/syntax/value.h"
#include "rolecall/text/format.h"
#include "syntax_hints.h"

namespace rolecall {

/// Assembles a `Value` tree from a parser's events, without recursion.
class TreeBuilder {
 public:
  explicit TreeBuilder(const Source& source) : source_(source) {
    limit_values(source);
    pending_.reserve(64);
  }

  /// Sets the key of the next value.
  void key(std::string_view name, Span span) {
    key_ = name;
    key_span_ = span;
  }

  Value& add(Value value) {
    value.key = key_;
    value.key_begin = key_span_.begin;
    value.key_end = key_span_.end;
    key({}, {});
    return pending_.emplace_back(value);
  }

  void open(Value::Kind kind, size_t begin) {
    if (open_.size() == kDeepestNesting) {
      throw LimitError(source_.span(begin, begin + 1),
                       format_text("nesting is over the limit of {} levels", kDeepestNesting));
    }
    add({.kind = kind, .span = source_.span(begin, begin)});
    open_.push_back(pending_.size());
  }

  Value& close(size_t end) {
    const size_t first = open_.back();
    open_.pop_back();
    Value& container = pending_[first - 1];
    container.set_items(std::span(pending_).subspan(first), source_);
    container.span.end = static_cast<uint32_t>(end);
    pending_.resize(first);
    return container;
  }

  /// The container that the next value goes into, or null at the top.
  const Value* parent() const { return open_.empty() ? nullptr : &pending_[open_.back() - 1]; }
  bool has_key() const { return static_cast<bool>(key_span_); }
  const Value& last() const { return pending_.back(); }
  /// The finished top-level values.
  std::vector<Value> take() { return std::move(pending_); }

 private:
  const Source& source_;
  std::vector<Value> pending_;  // top-level values, and open containers with their items so far
  std::vector<size_t> open_;    // for each open container, where its items start in `pending_`
  std::string_view key_;
  Span key_span_;
};

}  // namespace rolecall
