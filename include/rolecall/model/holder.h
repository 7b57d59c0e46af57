// What `diff` compares: each role, user, group or resource of a unit, with all that gives it
// access. A part that cannot be compared is a gap with a fingerprint.
//
// A "guard" is a string of symbols (see text/symbol.h). Each stands for a condition in the code
// that cannot be decided, such as an unknown `count`. What has a guard exists only if all of them
// hold.

#pragma once

#include "rolecall/model/gap.h"
#include "rolecall/policy/policy.h"

namespace rolecall {

/// A policy of a holder, or the part of one that has a single guard. All its statements are known.
struct Grant {
  enum class Use : uint8_t { Permissions, Boundary, Trust };

  Use use = Use::Permissions;
  const Policy* policy = nullptr;
  std::string guard;
  uint64_t fingerprint = 0;  // the same for grants that are the same in all of the above
};

/// Access that no policy describes: a role given to a node group, a group membership, or access to
/// a cluster.
struct Assignment {
  std::string what;  // such as "is in group admins"; may hold symbols
  Span span;
  std::string guard;
  /// Patterns for the weaker assignments that this one includes.
  std::vector<std::string> includes;
  /// The holder whose policies it hands out, if any: the role that is given, or the group joined.
  std::string source;
  bool is_cluster_admin = false;
};

struct Holder {
  /// Whether grants that the files do not show may apply to it. Its Deny statements and boundary
  /// cut those too, so loosening them may give access.
  enum class OtherGrants : uint8_t { None, Possible, Likely };

  std::string address;  // of the code that declares it, or else that first names it
  Span span;
  /// The unit makes it, so it does not exist on a side that does not declare it.
  bool declared = false;
  std::string guard;
  OtherGrants other_grants = OtherGrants::Likely;
  /// It is a managed policy, and is compared as part of each holder that it is attached to.
  bool is_attached_policy = false;
  std::vector<Grant> grants;
  std::vector<Assignment> assignments;
  Gaps gaps;
};

}  // namespace rolecall
