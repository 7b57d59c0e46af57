// Simulates how a workload assumes its role (through IRSA, Pod Identity or a service such as EC2)
// against the role's trust policy.

#pragma once

#include "rolecall/model/model.h"

namespace rolecall {

constexpr std::string_view kPodIdentity = "pods.eks.amazonaws.com";
constexpr std::string_view kEc2 = "ec2.amazonaws.com";
constexpr std::string_view kSubjectPrefix = "system:serviceaccount:";

/// One way to assume a role: a principal in an Allow statement of its trust policy.
struct Entrance {
  const Statement* statement = nullptr;
  const Principal* principal = nullptr;
  const Value* service = nullptr;  // its entry in rules/principals.yaml; null for IRSA
  std::string issuer;              // the OIDC issuer; only for IRSA

  std::string_view title() const;
  /// What breaks if the role cannot be assumed this way.
  std::string_view effect() const;
  bool is_for_pods() const { return service == nullptr || service->key == kPodIdentity; }
};

/// The policy's entrances for IRSA and for the services that rules/principals.yaml lists.
std::vector<Entrance> entrances_of(const Policy& trust);
/// Returns nothing unless the statement is an Allow, and the principal is a cluster's OIDC provider
/// or a service in rules/principals.yaml.
std::optional<Entrance> entrance_of(const Statement& statement, const Principal& principal);

/// Whether an Allow names the service, under its name in any partition.
bool trusts_service(const Policies& trust, std::string_view service);

/// An attempt to assume a role that the trust policy denies.
struct Refusal {
  std::string action;
  Request request;
  Decision decision;
  /// The failing condition in the entrance's statement, if any.
  const Condition* condition = nullptr;
};

/// Tries to assume the role through `entrance`. Returns a refusal only if it is certain. Without
/// `account`, the caller is whichever service account the entrance's conditions ask for.
std::optional<Refusal> try_entrance(const Policy& trust, const Entrance& entrance,
                                    const ServiceAccount* account = nullptr);

/// Whether IRSA certainly admits a service account in `name_space` that the policy does not name.
bool admits_unnamed_account(const Policy& trust, const Entrance& entrance,
                            std::string_view name_space);

/// The values that the entrance accepts for the subject or the service account's name.
std::vector<const Operand*> subjects_of(const Entrance& entrance);

/// Strips "https://" or a provider ARN's prefix, leaving the issuer as a condition key must spell
/// it.
std::string_view bare_issuer(std::string_view text);

}  // namespace rolecall
