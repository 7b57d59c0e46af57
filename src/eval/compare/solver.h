// Finds a request that matches some statements and not others, or shows that there is none.

#pragma once

#include <map>
#include <unordered_map>

#include "dimension.h"

namespace rolecall::compare_detail {

/// The request to find: every statement in `apply` must apply to it, and none in `miss` may.
struct Goal {
  std::vector<const Statement*> apply;
  std::vector<const Statement*> miss;
  /// A pattern that the action must match. Without one, every statement's Action is assumed to
  /// match.
  std::optional<std::string> action;
};

/// The values of policy variables, by lower-case key. An empty list means that the key is absent.
using Binding = std::map<std::string, Values>;

/// A backtracking search over which tests hold. It keeps one candidate request that fits its
/// choices so far, and branches only on a statement in `Goal::miss` that still applies to it.
class Solver {
 public:
  /// With no binding, it solves for any value of the variables and placeholders: see
  /// DimensionSolver.
  Solver(const std::vector<Dimension>& dimensions, std::optional<Binding> binding, Budget& budget);

  /// Finds a request that meets the goal. It has no principal unless one is tested, and no action
  /// unless the goal has a pattern.
  std::optional<Request> find(const Goal& goal);

  /// The tests of a statement other than its action's. Equal tests are one object, so two
  /// statements with equal bodies differ only in their actions.
  using Body = std::vector<const Test*>;
  const Body& body_of(const Statement& statement);

  bool incomplete() const { return values_.incomplete(); }

 private:
  const Test* intern(size_t dimension, Operator op, std::vector<std::string> operands,
                     const Statement* principals = nullptr);
  std::vector<std::string> bound(const std::vector<Operand>& operands, bool globs) const;
  const Test* action_test(const Statement& statement, std::string_view within);

  std::optional<bool> assigned(const Test* test) const;
  const std::optional<Values>& solve(size_t dimension);
  bool assume(const Test* test, bool holds);
  void undo(size_t trail_size);
  bool applies_now(const Body& body);
  std::optional<Body> narrowest_choice(const std::vector<Body>& to_miss);
  bool search(const std::vector<Body>& to_miss, size_t depth);
  Request request();

  const std::vector<Dimension>& dimensions_;
  std::optional<Binding> binding_;
  Context variables_;
  Budget& budget_;
  DimensionSolver values_;
  std::unordered_map<std::string, size_t> dimension_of_key_;

  struct Interned {
    Test test;
    std::vector<std::string> operands;  // the text that the test views
  };
  std::unordered_map<std::string, Interned> tests_;

  std::unordered_map<const Statement*, Body> bodies_;
  std::map<std::vector<size_t>, std::optional<Values>> solved_;

  std::vector<std::vector<Literal>> literals_;         // by dimension
  std::vector<const std::optional<Values>*> current_;  // by dimension; null until it is needed
  std::vector<size_t> trail_;  // the dimension of each assumption, in order, for `undo`
};

}  // namespace rolecall::compare_detail
