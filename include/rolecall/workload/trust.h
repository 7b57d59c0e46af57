#pragma once

// The request by which a workload assumes its role, made against the role's trust policy.

#include "rolecall/model/model.h"

namespace rolecall {

constexpr std::string_view kPodIdentity = "pods.eks.amazonaws.com";
constexpr std::string_view kEc2 = "ec2.amazonaws.com";
constexpr std::string_view kSubjectPrefix = "system:serviceaccount:";

/// One way into a role that a statement offers.
struct Entrance {
  const Statement* statement = nullptr;
  const Principal* principal = nullptr;
  const Value* service = nullptr;  // its entry in rules/principals.yaml; null for IRSA
  std::string issuer;              // for IRSA

  std::string_view title() const;
  std::string_view effect() const;
  bool is_for_pods() const { return service == nullptr || service->key == kPodIdentity; }
};

/// Those for IRSA and for the services that rules/principals.yaml lists.
std::vector<Entrance> entrances_of(const Policy& trust);
/// Nothing unless the statement lets a workload of ours in by that principal.
std::optional<Entrance> entrance_of(const Statement& statement, const Principal& principal);

/// Whether an Allow names the service, under its name in any partition.
bool trusts_service(const Policies& trust, std::string_view service);

struct Refusal {
  std::string action;
  Request request;
  Decision decision;
  const Condition* condition = nullptr;  // of the entrance's statement, if one fails
};

/// Nothing unless the caller is refused for certain. Without `account`, it is whichever service
/// account the entrance asks for.
std::optional<Refusal> try_entrance(const Policy& trust, const Entrance& entrance,
                                    const ServiceAccount* account = nullptr);

/// Whether IRSA certainly lets in a service account that the policy does not name.
bool admits_stranger(const Policy& trust, const Entrance& entrance, std::string_view name_space);

/// The values that the entrance accepts for the subject or the service account's name.
std::vector<const Operand*> subjects_of(const Entrance& entrance);

/// A key's issuer as it should be spelt: without a scheme or the provider's ARN.
std::string_view bare_issuer(std::string_view text);

}  // namespace rolecall
