// Gaps: the parts of a unit that could not be read, and what each of them could hide. Importers
// record gaps. Before a rule reports that something is absent, it asks whether a gap could hide
// that thing. `diff` compares the gaps' fingerprints.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rolecall/syntax/source.h"

namespace rolecall {

/// What a rule may be unable to see because of a gap.
enum class Hidden : uint8_t {
  AttachedPolicy,   // the grants of a policy that the role is known to have
  FurtherPolicies,  // any policy of the role
  WorkloadPolicy,   // the policy that is written for the role's workload
  RestOfRole,       // most of the role, so that no call can be said to be missing
  Boundary,         // the role's permissions boundary
  Resources,        // access entries, add-ons, associations and tags
  Manifests,        // Kubernetes objects, such as aws-auth
};

struct Gap {
  enum class Kind : uint8_t {
    // On a role.
    UnreadPolicy,        // one of its policies cannot be read
    UnreadBoundary,      // its permissions boundary cannot be read
    DeclaredElsewhere,   // the unit only attaches policies to it
    HandedToUnreadCode,  // an unread module or stack gets its name or ARN, and may attach policies
    LoosePolicies,       // it is pieced together from policy files, which may not be all
    Fragment,            // it is a single policy file, and not the primary policy

    // On a unit. Gaps that could hide a policy are copied to each role that the unit declares.
    BrokenFile,        // a file of a module does not parse
    UnreadModule,      // an unread module or nested stack, which sees only its inputs
    UnreadCode,        // a macro, a component or the rest of a partial plan, which may do anything
    OutsideResources,  // resources may be declared by callers, or are not in this kind of file
    OpenToCallers,     // callers of a reusable module may attach policies to its roles
    UnreadManifest,
    SecretPolicy,  // a policy that is marked as sensitive, and is therefore not read

    // These hide nothing from the rules, but `diff` must notice a change to them.
    Uncompared,
    Context,  // such as a provider's account; it matters only to a holder that both sides have
  };

  Kind kind = Kind::Uncompared;
  Span span;
  std::string what;          // describes the gap in messages; never quotes a value
  uint64_t fingerprint = 0;  // on a holder, a hash of the unread code and its inputs

  bool could_hide(Hidden hidden) const;
};

class Gaps {
 public:
  void add(Gap::Kind kind, Span span, std::string what) { add({kind, span, std::move(what)}); }
  void add(Gap gap) { all_.push_back(std::move(gap)); }
  /// Marks the gaps of this kind as hiding nothing, because what they hid has been supplied, such
  /// as a boundary given in the options.
  void resolve(Gap::Kind kind);

  /// The first gap that could hide this, or null.
  const Gap* hiding(Hidden hidden) const;
  bool could_hide(Hidden hidden) const { return hiding(hidden) != nullptr; }
  const std::vector<Gap>& all() const { return all_; }

 private:
  std::vector<Gap> all_;
};

}  // namespace rolecall
