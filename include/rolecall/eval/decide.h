// IAM's policy evaluation logic: whether a request is allowed, and which statement decided it.
// These functions have no side effects.

#pragma once

#include <vector>

#include "rolecall/eval/request.h"
#include "rolecall/policy/policy.h"

namespace rolecall {

using Policies = std::vector<const Policy*>;

/// Every policy that bears on a request. An empty boundary or session sets no limit.
struct Layers {
  Policies identity;
  Policies boundary;
  Policies session;
  std::vector<Policies> scp;  // one list for each level of the organization
  Policies resource;          // for a role, its trust policy
};

/// `Unknown`: the outcome depends on something that is not known, such as a placeholder's value.
enum class Verdict : uint8_t { Allow, ExplicitDeny, ImplicitDeny, Unknown };
enum class Layer : uint8_t { Identity, Boundary, Session, Scp, Resource };

std::string_view name_of(Verdict verdict);
std::string_view name_of(Layer layer);

struct Decision {
  Verdict verdict = Verdict::ImplicitDeny;
  Layer layer = Layer::Identity;  // the one that decided
  const Policy* policy = nullptr;
  /// The statement that allowed or denied the request. For an implicit deny, it is the Allow that
  /// came closest, if any covers the action.
  const Statement* statement = nullptr;
  /// The condition of that statement that failed or is undecided.
  const Condition* condition = nullptr;

  bool denied() const {
    return verdict == Verdict::ExplicitDeny || verdict == Verdict::ImplicitDeny;
  }
};

Decision decide(const Layers& layers, const Request& request);

/// Decides a call made by the role that has these layers. It ignores `layers.resource`, as a role's
/// trust policy does not affect its own calls. For sts:AssumeRole, only the caller's side is
/// checked.
Decision decide_own_call(const Layers& layers, const Request& request);

/// Decides by `policies` alone, whatever their kind, with no boundary, SCP or other layer.
Decision decide_alone(const Policies& policies, const Request& request);

/// Calls `visit(layer, policy)` for every policy.
template <typename Visit>
void for_each_policy(const Layers& layers, const Visit& visit) {
  for (const Policy* policy : layers.identity) visit(Layer::Identity, *policy);
  for (const Policy* policy : layers.boundary) visit(Layer::Boundary, *policy);
  for (const Policy* policy : layers.session) visit(Layer::Session, *policy);
  for (const Policies& level : layers.scp) {
    for (const Policy* policy : level) visit(Layer::Scp, *policy);
  }
  for (const Policy* policy : layers.resource) visit(Layer::Resource, *policy);
}

}  // namespace rolecall
