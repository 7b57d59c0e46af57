#pragma once

// IAM's verdict on one request. Pure.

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

enum class Verdict : uint8_t { Allow, ExplicitDeny, ImplicitDeny, Unknown };
enum class Layer : uint8_t { Identity, Boundary, Session, Scp, Resource };

std::string_view name_of(Verdict verdict);
std::string_view name_of(Layer layer);

struct Decision {
  Verdict verdict = Verdict::ImplicitDeny;
  Layer layer = Layer::Identity;  // the one that decided
  const Policy* policy = nullptr;
  /// The one that allowed or denied; else the Allow that came closest, if any names the action.
  const Statement* statement = nullptr;
  /// The condition of that statement that failed or is undecided.
  const Condition* condition = nullptr;

  bool denied() const {
    return verdict == Verdict::ExplicitDeny || verdict == Verdict::ImplicitDeny;
  }
};

Decision decide(const Layers& layers, const Request& request);

/// A call that the role with these layers makes itself. Its trust policy has no say in that. For a
/// call that assumes another role, this is the caller's side alone.
Decision decide_own_call(const Layers& layers, const Request& request);

/// What `policies` say on their own, whatever their kind.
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
