// Compares what two sets of policies allow, over all possible requests. Nothing is sampled, and
// every example request in a result has been confirmed by the evaluator.

#pragma once

#include <set>
#include <string>
#include <vector>

#include "rolecall/eval/decide.h"

namespace rolecall {

/// Actions that one statement of the new policies allows on some request that the old ones deny.
struct Gain {
  const Statement* statement = nullptr;
  /// The old Deny that stopped the request, if any.
  const Statement* lifted = nullptr;
  /// Names from the catalog, or else the pattern that allows an action outside the catalog.
  std::vector<std::string> actions;
  /// It was the old permissions boundary that stopped the request.
  bool beyond_boundary = false;
  /// No old Allow covers these actions at all, on any resource or under any condition.
  bool outright = false;
  /// Example requests, one for each of the first actions, in order. There is at least one.
  std::vector<Request> witnesses;
};

struct Gains {
  std::vector<Gain> found;
  /// Why there may be gains beyond `found`. Empty if `found` is certainly complete.
  std::string doubt;
  const Statement* doubted_statement = nullptr;  // the statement that it arose at, if any
  /// The only actions that `doubt` applies to. Empty if it could apply to any.
  std::vector<std::string> doubted;

  /// The actions of all the gains in `found`, sorted and without duplicates.
  std::vector<std::string> actions() const;
};

/// What `after` allows and `before` does not.
Gains find_gains(const Policies& before, const Policies& after);
/// The same for identity policies within their permissions boundaries. Other layers are ignored.
Gains find_bounded_gains(const Layers& before, const Layers& after);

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

/// Whether it is certain that no access is lost, and that any access gained is for `actions` only.
bool only_gains(const Comparison& comparison, const std::set<std::string>& actions);

}  // namespace rolecall
