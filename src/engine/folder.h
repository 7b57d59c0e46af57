#pragma once

// Decides which loose files in one folder form a role.

#include <map>

#include "sketch.h"

namespace rolecall {

class Folder {
 public:
  explicit Folder(std::vector<Sketch> sketches);

  /// The policies that serve the claim's workload together with `policy`, leads first. Empty if
  /// none of them is the workload's.
  std::vector<const Sketch*> role_of(const Sketch& policy, const Claim& claim) const;

 private:
  std::vector<Sketch> sketches_;  // by path
  std::map<const Profile*, std::vector<const Sketch*>> claimants_;
};

}  // namespace rolecall
