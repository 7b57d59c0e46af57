#pragma once

// Asks whether a role may act on a resource that its policies do not name.

#include "rules.h"

namespace rolecall {

struct SyntheticRequest {
  const catalog::Action* action = nullptr;
  std::string_view service;  // of the ARN; empty if any resource will do
  std::string resource;      // the ARN's last field
  bool any_name = false;     // a resource of that type that the policy names counts too
  std::vector<Tag> sent_tags;
  const Value* context = nullptr;
};

/// Whether this Allow lets the probe through, and no other layer stops it. A condition on the
/// caller is no obstacle, as the role's own calls pass it too.
bool lets_synthetic_through(const Statement& statement, const SyntheticRequest& synthetic,
                            const Layers& layers);

/// " (in AmazonSSMManagedInstanceCore)" for a policy of AWS's, else nothing.
std::string origin_of(const Policy& policy, const Analysis& analysis);

}  // namespace rolecall
