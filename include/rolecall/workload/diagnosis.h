// Classifies why a request was denied, and finds the Allow statement that came closest to allowing
// it.

#pragma once

#include "rolecall/eval/decide.h"

namespace rolecall {

struct Diagnosis {
  enum class Cause : uint8_t {
    None,
    NotGranted,   // no statement is meant for this action on this kind of resource
    Blocked,      // by a Deny, a boundary or an SCP
    NeverPasses,  // a condition tests a key that the action never carries
    TagMissing,
    ConditionFails,
    ResourceMismatch,
  };

  Cause cause = Cause::None;
  const Policy* policy = nullptr;
  const Statement* statement = nullptr;  // the Allow that came closest, if any
  std::vector<const Condition*> failed;  // its conditions that do not hold; the cause comes first
  bool resource_fails = false;

  /// A score of how far `statement` is from allowing the request. Lower is closer.
  size_t distance() const;
};

/// Returns `Cause::None` unless `decision` is a denial. `type` is the resource's type in the
/// catalog, if it is known.
Diagnosis diagnose(const Layers& layers, const Request& request, const Decision& decision,
                   std::string_view type = {});

/// Whether a Resource pattern could match an ARN of `type`. Returns true when in doubt.
bool may_match_type(std::string_view pattern, const catalog::ResourceType& type);

/// Whether a Resource pattern could match any type of resource that `action` acts on.
bool may_act_on(const catalog::Action& action, std::string_view pattern);

}  // namespace rolecall
