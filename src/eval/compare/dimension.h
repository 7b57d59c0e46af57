// The comparison's view of a request: one dimension for its action, one for its resource, one for
// its principal and one for each condition key. A statement is a list of tests, each on one
// dimension, so each dimension can be solved separately.

#pragma once

#include <memory>
#include <optional>

#include "rolecall/eval/decide.h"
#include "rolecall/text/language.h"

namespace rolecall::compare_detail {

/// A dimension's values in one request. An empty list means that the key is absent.
using Values = std::vector<std::string>;

/// One part of a request, and the values that are worth trying for it.
struct Dimension {
  enum class Kind : uint8_t { Action, Resource, Principal, Key };

  Kind kind = Kind::Key;
  std::string name;
  bool multivalued = false;
  bool textual = false;  // tested with patterns, so any text may matter
  /// One value from each range that the non-text tests can tell apart. For `NumericLessThan 10`,
  /// they include 9, 10 and 11.
  Values samples;
};

/// The dimensions that `policies` test: the action, the resource, the principal, then the keys.
std::vector<Dimension> dimensions_of(const Policies& policies);

/// The set of strings that one operand matches.
struct Pattern {
  bool symbolic = false;  // the operand has a symbol
  Language exact;         // a symbol is a character of its own
  Language loose;         // a symbol is any text
};

/// One requirement of a statement on one dimension.
struct Test {
  size_t serial = 0;
  size_t dimension = 0;
  Condition condition;                    // Action and Resource are put as StringLike conditions
  const Statement* principals = nullptr;  // set on a test of the principal
  bool symbolic = false;
  mutable std::vector<Pattern> patterns;  // made on first use
};

/// A test and the outcome that is required of it, like a literal in a SAT solver.
struct Literal {
  const Test* test;
  bool holds;
};

/// Finds values for one dimension.
class DimensionSolver {
 public:
  /// With `for_any_symbol`, symbols may stand for anything: finding no values proves that there are
  /// none, but values that are found are only a guess. Without it, each symbol is a unique name
  /// that equals only itself.
  DimensionSolver(bool for_any_symbol, Budget& budget);

  std::optional<Values> solve(const Dimension& dimension, const std::vector<Literal>& literals);
  Truth evaluate(const Test& test, const Values& values) const;
  bool satisfies(const std::vector<Literal>& literals, const Values& values) const;

  /// Whether `solve` may have missed a solution, because a key was tested both as text and as a
  /// number, date or address.
  bool incomplete() const { return incomplete_; }

 private:
  bool fits(Truth result, bool wanted) const;

  std::optional<Values> several(const Dimension& dimension, const std::vector<Literal>& literals);
  /// Finds a single value. Here each literal says whether that value must pass the test's operator.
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
