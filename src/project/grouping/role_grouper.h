#pragma once

// Decides which loose files in one folder form a role.

#include <map>
#include <span>

#include "policy_summary.h"

namespace rolecall {

struct Pairing {
  const PolicySummary* trust = nullptr;
  bool guessed = false;
};

struct AccountPairing {
  const PolicySummary* file = nullptr;
  const ServiceAccount* account = nullptr;  // without its span
  bool guessed = false;
};

class RoleGrouper {
 public:
  using Summaries = std::vector<const PolicySummary*>;

  explicit RoleGrouper(std::vector<PolicySummary> summaries);
  RoleGrouper(const RoleGrouper&) = delete;
  RoleGrouper& operator=(const RoleGrouper&) = delete;
  ~RoleGrouper() = default;

  std::span<const PolicySummary> summaries_of(const Path& path) const;

  /// The policies that serve the claim's workload together with `policy`, leads first. Empty if
  /// none of them is the workload's.
  Summaries role_of(const PolicySummary& policy, const ProfileMatch& match) const;
  bool has_lead(const Profile& profile) const;

  Pairing trust_of(const Summaries& members, const ProfileMatch& match) const;
  /// `lead` and `match` are null for a trust policy that goes with no other.
  std::vector<AccountPairing> accounts_of(const PolicySummary& trust, const PolicySummary* lead,
                                          const ProfileMatch* match) const;

  const Summaries& identities() const { return identities_; }
  const Summaries& trusts() const { return trusts_; }
  const Summaries& evidence() const { return evidence_; }

 private:
  std::vector<PolicySummary> summaries_;  // by path, as are the lists below
  std::map<const Profile*, Summaries> matching_;
  Summaries identities_;
  Summaries trusts_;
  Summaries evidence_;
};

/// Parts of a role are named alike, so in a huge folder only the nearest names are tried.
std::span<const PolicySummary* const> nearest(const RoleGrouper::Summaries& sorted,
                                              const PolicySummary& to);

}  // namespace rolecall
