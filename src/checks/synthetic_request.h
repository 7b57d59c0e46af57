// Synthetic requests: made-up calls that test whether a role may act on a resource that its
// policies do not name, such as iam:PutRolePolicy on some other role.

#pragma once

#include "rules.h"

namespace rolecall {

struct SyntheticRequest {
  const catalog::Action* action = nullptr;
  std::string_view service;  // the ARN's service; empty if any resource will do
  std::string resource;      // the ARN's last field
  bool any_name = false;     // a resource of that type that the policy names counts too
  std::vector<Tag> sent_tags;
  const Value* context = nullptr;
};

/// Whether this Allow statement allows the request, and no Deny, boundary or SCP stops it. A
/// condition on the caller counts as met, as the role's usual calls must pass it too.
bool lets_synthetic_through(const Statement& statement, const SyntheticRequest& synthetic,
                            const Layers& layers);

/// For messages: " (in AmazonSSMManagedInstanceCore)" for a built-in policy, else empty.
std::string origin_of(const Policy& policy, const Analysis& analysis);

}  // namespace rolecall
