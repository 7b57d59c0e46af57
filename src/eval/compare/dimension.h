#pragma once

// A request has one dimension for its action, one for its resource, one for its principal and one
// for each condition key. A statement is a list of tests, each on one dimension.

#include <memory>
#include <optional>

#include "rolecall/eval/decide.h"
#include "rolecall/text/language.h"

namespace rolecall::compare_detail {

/// A dimension's value in one request. None means that the key is absent.
using Values = std::vector<std::string>;

/// All that a dimension can hold.
struct Dimension {
  enum class Kind : uint8_t { Action, Resource, Principal, Key };

  Kind kind = Kind::Key;
  std::string name;
  bool multivalued = false;
  bool textual = false;  // tested with patterns, so any text may matter
  Values samples;        // one from each class that the other tests can tell apart
};

/// The dimensions that some policies test. The first three are those that are not keys.
std::vector<Dimension> dimensions_of(const Policies& policies);

struct Pattern {
  bool symbolic = false;
  Language exact;  // a symbol is a character of its own
  Language loose;  // a symbol is any text
};

struct Test {
  size_t serial = 0;
  size_t dimension = 0;
  Condition condition;                    // Action and Resource are put as StringLike conditions
  const Statement* principals = nullptr;  // set on a test of the principal
  bool symbolic = false;
  mutable std::vector<Pattern> patterns;  // made on first use
};

struct Literal {
  const Test* test;
  bool holds;
};

/// Finds values for one dimension.
class DimensionSolver {
 public:
  /// `for_any_symbol`: finding nothing then proves that there is nothing whatever the symbols
  /// stand for, and what is found is only a guess. Otherwise each symbol is a name of its own.
  DimensionSolver(bool for_any_symbol, Budget& budget);

  std::optional<Values> solve(const Dimension& dimension, const std::vector<Literal>& literals);
  Truth evaluate(const Test& test, const Values& values) const;
  bool satisfies(const std::vector<Literal>& literals, const Values& values) const;

  /// Whether a failure to find values may have been wrong: a key was tested as text and as a
  /// number.
  bool incomplete() const { return incomplete_; }

 private:
  bool fits(Truth result, bool wanted) const;

  std::optional<Values> several(const Dimension& dimension, const std::vector<Literal>& literals);
  /// Here a literal says whether the one value must pass the test's operator.
  std::optional<std::string> one(const Dimension& dimension, const std::vector<Literal>& literals,
                                 bool may_be_empty);
  std::optional<std::string> text(const Dimension& dimension, const std::vector<Literal>& literals,
                                  bool may_be_empty);

  bool for_any_symbol_;
  Budget& budget_;
  Context context_;
  bool incomplete_ = false;
};

}  // namespace rolecall::compare_detail
