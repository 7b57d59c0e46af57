// Decides which loose files in one folder form a role.

#pragma once

#include <map>
#include <span>

#include "policy_summary.h"

namespace rolecall {

/// The trust policy that goes with a role, or null. `guessed` means that only weak evidence, such
/// as similar file names, connects them.
struct Pairing {
  const PolicySummary* trust = nullptr;
  bool guessed = false;
};

/// A Kubernetes service account that uses a role, and the file that declares it.
struct AccountPairing {
  const PolicySummary* file = nullptr;
  const ServiceAccount* account = nullptr;  // without its span
  bool guessed = false;
};

/// Holds the policy summaries of one folder.
class RoleGrouper {
 public:
  using Summaries = std::vector<const PolicySummary*>;

  explicit RoleGrouper(std::vector<PolicySummary> summaries);
  RoleGrouper(const RoleGrouper&) = delete;
  RoleGrouper& operator=(const RoleGrouper&) = delete;
  ~RoleGrouper() = default;

  std::span<const PolicySummary> summaries_of(const Path& path) const;

  /// The policies that form one role with `policy` for the matched workload, primary policies
  /// first. Empty if none of them is a primary policy.
  Summaries role_of(const PolicySummary& policy, const ProfileMatch& match) const;
  /// Whether the folder has a primary policy for the workload.
  bool has_primary(const Profile& profile) const;

  /// The trust policy for `members`, a result of `role_of`.
  Pairing trust_of(const Summaries& members, const ProfileMatch& match) const;
  /// The service accounts that use the role with this trust policy. `primary` is the role's primary
  /// policy; it is null if the trust policy was paired with none, and `match` may then be null too.
  std::vector<AccountPairing> accounts_of(const PolicySummary& trust, const PolicySummary* primary,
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

/// The summaries that sort next to `to` by path. The files of a role have similar names, so in a
/// huge folder only these are tried.
std::span<const PolicySummary* const> nearest(const RoleGrouper::Summaries& sorted,
                                              const PolicySummary& to);

}  // namespace rolecall
