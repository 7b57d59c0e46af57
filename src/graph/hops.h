#pragma once

// How one role becomes another.

#include <map>

#include "rolecall/graph/graph.h"

namespace rolecall {

struct Hop {
  AccessGraph::Edge::Kind kind;
  const Role* to;
  Span span;
  std::string_view words;
};

/// Roles in order of preference, indexed so that a narrow grant need not be tried on them all.
class RoleList {
 public:
  RoleList() = default;
  explicit RoleList(std::vector<const Role*> roles);

  /// Those whose ARNs start as one of the resources on which `role` is granted `action` does.
  std::vector<const Role*> within_reach(const Role& role, std::string_view action) const;

 private:
  std::vector<const Role*> roles_;
  std::multimap<std::string_view, size_t> by_arn_;
};

class HopFinder {
 public:
  /// A wildcard may reach thousands of roles, so of each kind only this many are followed, and
  /// only to roles that lead on. Administrators come first.
  static constexpr size_t kMostHops = 32;

  /// `is_goal` tells the administrators of the account or of a cluster.
  HopFinder(const Model& model, const std::function<bool(const Role&)>& is_goal,
            const std::function<bool(const Role&)>& is_workload);

  std::vector<Hop> hops_from(const Role& role) const;

 private:
  void add_takeovers(const Role& role, Request assume, std::vector<Hop>& hops) const;

  // By the name of the role that they trust.
  std::map<std::string_view, std::vector<const Role*>> trusting_;
  RoleList trusting_account_;
  RoleList trusting_ec2_;
  RoleList trusting_pods_;
  RoleList trusting_lambda_;
  RoleList goals_;
  RoleList all_;
};

/// The grant, or for one of AWS's policies where it is attached to `role`.
Span place_of_grant(const Role& role, const Decision& decision, std::string_view action);

}  // namespace rolecall
