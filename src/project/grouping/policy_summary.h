// A small summary of each loose policy: enough to decide which files form a role, without keeping
// the parsed policies in memory.

#pragma once

#include <string>
#include <vector>

#include "rolecall/project/settings.h"

namespace rolecall {

/// How one policy matches one workload's profile. `granted` and `working` have an entry for each
/// call of the profile.
struct ProfileMatch {
  const Profile* profile = nullptr;
  /// It is a primary policy: recognised as the workload's by itself, or granting a call of a
  /// workload that the user named. Otherwise it is at most an extra part of the role.
  bool primary = false;
  bool complete = false;      // it allows every required call without another policy
  bool stated = false;        // the user named the workload
  bool broad = false;         // it is too wide or too generic to count as an extra part
  std::vector<bool> granted;  // an Allow covers the call's action
  std::vector<bool> working;  // and the call is not denied, as far as is known
  std::string cluster;        // that the policy is for; empty if unknown
};

struct PolicySummary {
  /// `Evidence` summarises a file's service accounts and resources, and not a policy.
  enum class Kind : uint8_t { Identity, Trust, Evidence };

  Path path;
  size_t index = 0;  // among the file's documents
  Kind kind = Kind::Identity;
  std::string role;  // the role's name, if the file gives it
  std::vector<ProfileMatch> matches;
  std::vector<ServiceAccount> accounts;    // that a manifest declares, or a trust policy names
  std::vector<std::string_view> services;  // that a trust policy admits
  /// A trust policy that admits pods, by IRSA or Pod Identity.
  bool for_pods = false;

  const ProfileMatch* match_for(const Profile& profile) const;
};

/// Summarises the loose policies and the evidence in a model that holds one unit's own files.
std::vector<PolicySummary> summarise(const Model& model, const ResolvedSettings& settings);

}  // namespace rolecall
