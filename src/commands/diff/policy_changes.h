// Finds the requests that one version of a holder's policies allows and the other does not, and
// describes them for a reviewer.

#pragma once

#include <deque>

#include "rolecall/commands/diff.h"
#include "rolecall/model/holder.h"

namespace rolecall {

Place place_at(Span span);
/// The words that follow a grant or an assignment with this guard; empty if it has none.
std::string guard_words(std::string_view guard);

/// The changes in one direction, and why there may be more.
struct PolicyChanges {
  std::vector<AccessChange> found;
  std::vector<Doubt> doubts;
};

/// Owns the copies of policies that a comparison needs.
class PolicyComparer {
 public:
  /// The holder's policies of one use. Each symbol of a guard becomes a Boolean condition key, so
  /// that the comparison covers every way in which the guards may turn out.
  Policies guarded(const Holder& holder, Grant::Use use);

  /// Adds what `to` allows and `from` does not, within their boundaries. With `other_grants`, it
  /// adds also what a loosened Deny or boundary would let other policies allow.
  void add_gains(const Layers& from, const Layers& to, Holder::OtherGrants other_grants,
                 PolicyChanges& changes);

 private:
  /// A policy of the Deny statements of `denies`, and the Allow statements of `allows` turned into
  /// Deny.
  const Policy* denying(const Policies& denies, const Policies& allows);

  std::deque<Policy> policies_;
  std::deque<std::string> keys_;
};

/// A policy that allows every request.
const Policy* allow_everything();

}  // namespace rolecall
