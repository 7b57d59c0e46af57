// Finds the single steps by which one role can act as another: assuming it, passing it to a
// service, or changing its policies and then assuming it.

#pragma once

#include <map>

#include "rolecall/graph/graph.h"

namespace rolecall {

/// One step to the role `to`.
struct Hop {
  AccessGraph::Edge::Kind kind;
  const Role* to;
  Span span;               // the grant that allows the step
  std::string_view words;  // the edge's label, such as "can assume"
};

/// Roles in order of preference, indexed so that a narrow grant need not be tried on them all.
class RoleList {
 public:
  RoleList() = default;
  explicit RoleList(std::vector<const Role*> roles);

  /// The roles on which `role` might be allowed `action`: those whose ARN starts with the literal
  /// prefix of a granted resource. The caller must still evaluate each request.
  std::vector<const Role*> within_reach(const Role& role, std::string_view action) const;

 private:
  std::vector<const Role*> roles_;
  std::multimap<std::string_view, size_t> by_arn_;
};

class HopFinder {
 public:
  /// The most roles that one role is shown to assume, or to pass to one service, since a wildcard
  /// may match thousands. Administrators are tried first, and dead ends are skipped.
  static constexpr size_t kMostHops = 32;

  /// `is_goal` says whether a role administers the account or a cluster, and `is_workload` whether
  /// it runs a workload.
  HopFinder(const Model& model, const std::function<bool(const Role&)>& is_goal,
            const std::function<bool(const Role&)>& is_workload);

  std::vector<Hop> hops_from(const Role& role) const;

 private:
  void add_takeovers(const Role& role, Request assume, std::vector<Hop>& hops) const;

  // Roles whose trust policy names a role, keyed by the name of that trusted role.
  std::map<std::string_view, std::vector<const Role*>> trusting_;
  RoleList trusting_account_;
  RoleList trusting_ec2_;
  RoleList trusting_pods_;
  RoleList trusting_lambda_;
  RoleList goals_;
  RoleList all_;
};

/// Where to point for the grant behind `decision`: the action in its statement or, for an AWS
/// managed policy, the place where the policy is attached to `role`.
Span place_of_grant(const Role& role, const Decision& decision, std::string_view action);

}  // namespace rolecall
