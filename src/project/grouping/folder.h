#pragma once

// Decides which loose files in one folder form a role.

#include <map>
#include <span>

#include "sketch.h"

namespace rolecall {

struct Pairing {
  const Sketch* trust = nullptr;
  bool guessed = false;
};

struct AccountPairing {
  const Sketch* file = nullptr;
  const ServiceAccount* account = nullptr;  // without its span
  bool guessed = false;
};

class Folder {
 public:
  using Sketches = std::vector<const Sketch*>;

  explicit Folder(std::vector<Sketch> sketches);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() = default;

  std::span<const Sketch> sketches_of(const Path& path) const;

  /// The policies that serve the claim's workload together with `policy`, leads first. Empty if
  /// none of them is the workload's.
  Sketches role_of(const Sketch& policy, const Claim& claim) const;
  bool has_lead(const Profile& profile) const;

  Pairing trust_of(const Sketches& members, const Claim& claim) const;
  /// `lead` and `claim` are null for a trust policy that goes with no other.
  std::vector<AccountPairing> accounts_of(const Sketch& trust, const Sketch* lead,
                                          const Claim* claim) const;

  const Sketches& identities() const { return identities_; }
  const Sketches& trusts() const { return trusts_; }
  const Sketches& evidence() const { return evidence_; }

 private:
  std::vector<Sketch> sketches_;  // by path, as are the lists below
  std::map<const Profile*, Sketches> claimants_;
  Sketches identities_;
  Sketches trusts_;
  Sketches evidence_;
};

/// Parts of a role are named alike, so in a huge folder only the nearest names are tried.
std::span<const Sketch* const> nearest(const Folder::Sketches& sorted, const Sketch& to);

}  // namespace rolecall
