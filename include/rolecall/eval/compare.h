#pragma once

// Compares two policies over all requests. Exact: nothing is sampled, and every request that is
// given as proof has been replayed through the evaluator.

#include <set>
#include <string>
#include <vector>

#include "rolecall/eval/decide.h"

namespace rolecall {

/// Actions that one statement allows on some request, where the other side does not.
struct Gain {
  const Statement* statement = nullptr;
  const Statement* lifted = nullptr;  // the other side's Deny that stopped the request, if any
  std::vector<std::string> actions;   // real ones; else the pattern that lets an unlisted one in
  bool outright = false;              // the other side grants these actions on no request at all
  std::vector<Request> witnesses;     // for the first actions, in order; at least one
};

struct Gains {
  std::vector<Gain> found;
  /// Why there may be more; empty if there is certainly no more.
  std::string doubt;
  /// The actions that the doubt is confined to; empty if it is not confined.
  std::vector<std::string> doubted;

  /// Each once, sorted.
  std::vector<std::string> actions() const;
};

/// What `after` allows and `before` does not.
Gains find_gains(const Policies& before, const Policies& after);

enum class Relation : uint8_t { Equal, Narrower, Wider, Incomparable, Unknown };

std::string_view name_of(Relation relation);

struct Comparison {
  Relation relation = Relation::Unknown;  // of `after` to `before`
  Gains gained;
  Gains lost;

  /// Why the relation is unknown.
  const std::string& doubt() const {
    return gained.found.empty() && !gained.doubt.empty() ? gained.doubt : lost.doubt;
  }
};

Comparison compare(const Policies& before, const Policies& after);
Comparison comparison_of(Gains gained, Gains lost);

/// Whether it is certain that nothing is lost, and that nothing is gained but of these actions.
bool only_gains(const Comparison& comparison, const std::set<std::string>& actions);

}  // namespace rolecall
