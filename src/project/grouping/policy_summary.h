#pragma once

// A few facts about each loose policy: enough to tell which ones form a role, without keeping them.

#include <string>
#include <vector>

#include "rolecall/project/settings.h"

namespace rolecall {

/// What a policy does for one workload. The sets have an entry for each call of the profile.
struct ProfileMatch {
  const Profile* profile = nullptr;
  bool lead = false;      // it is the workload's by itself, not only a possible part
  bool complete = false;  // it needs no other part
  bool stated = false;    // the user named the workload
  bool broad = false;     // it grants too much else to be a mere part
  std::vector<bool> granted;
  std::vector<bool> working;
  std::string cluster;
};

struct PolicySummary {
  enum class Kind : uint8_t { Identity, Trust, Evidence };

  Path path;
  size_t index = 0;  // among the file's documents
  Kind kind = Kind::Identity;
  std::string role;  // where the file names it
  std::vector<ProfileMatch> matches;
  std::vector<ServiceAccount> accounts;    // that a manifest declares, or a trust policy names
  std::vector<std::string_view> services;  // that a trust policy admits
  bool for_pods = false;

  const ProfileMatch* match_for(const Profile& profile) const;
};

/// Of a model that holds one file.
std::vector<PolicySummary> summarise(const Model& model, const ResolvedSettings& settings);

}  // namespace rolecall
