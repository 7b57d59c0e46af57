// The context in which a workload is simulated: its release, features, cluster and resources. The
// user's options come first, then what the files describe, then what the role's policies suggest.

#pragma once

#include "rolecall/model/model.h"
#include "rolecall/workload/options.h"

namespace rolecall {

struct WorkloadContext {
  const Profile* profile = nullptr;
  const Provisioner* provisioner = nullptr;
  const Mode* mode = nullptr;  // null if the workload has none
  std::optional<Version> version;
  std::vector<std::string> features;
  AwsLocation stated;    // known for certain, so a policy that names another location fails
  AwsLocation location;  // `stated`, plus what the policies suggest; unknown fields are empty
  std::vector<const Resource*> own;  // described resources of this cluster
  /// Described resources that do not belong to this cluster.
  std::vector<const Resource*> others;
  /// The role may be assumed through Pod Identity, which sets session tags.
  bool session_tags = true;

  /// How much the workload needs `call`. Returns nothing if it does not make the call in this
  /// release, mode or partition, or if the call's feature is turned off.
  std::optional<Need> need_of(const Call& call) const;
  /// The profile's template for this kind of resource, else the provisioner's, else null.
  const ResourceTemplate* template_of(std::string_view kind) const;
  /// Whether the workload, in any release, or a provisioner sets the tag `key`, so that it cannot
  /// be a custom tag of the user's.
  bool is_reserved(std::string_view key) const;
};

/// A described resource, and the clusters that its tags, ARN or declaration tie it to.
struct Member {
  const Resource* resource;
  std::vector<std::string> clusters;
};

/// Pairs each resource of `model` with its clusters. The result does not depend on the role, so
/// callers can reuse it.
std::vector<Member> members_of(const Model& model, const Profile& profile);

/// One context for each cluster that the role could be meant for: at least one, and at most eight.
std::vector<WorkloadContext> possible_contexts(const WorkloadInstance& instance, const Role& role,
                                               const Model& model,
                                               const std::vector<Member>& members,
                                               const WorkloadOptions& options);

/// The clusters that the tags and ARNs in `policies` name.
std::vector<std::string> clusters_named(const Policies& policies, const Profile& profile);

}  // namespace rolecall
