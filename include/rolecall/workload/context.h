#pragma once

// The circumstances of a workload: from the user's options, else the files, else its policies.

#include "rolecall/model/model.h"
#include "rolecall/workload/options.h"

namespace rolecall {

struct WorkloadContext {
  const Profile* profile = nullptr;
  const Provisioner* provisioner = nullptr;
  const Mode* mode = nullptr;  // null if the workload has none
  std::optional<Version> version;
  std::vector<std::string> features;
  AwsLocation stated;    // certain, so a policy cannot ask for anything else
  AwsLocation location;  // with what the policies suggest; a field is empty if nothing does
  std::vector<const Resource*> own;  // described resources of this cluster
  std::vector<const Resource*> others;
  bool session_tags = true;  // it may come through Pod Identity, which sets them

  /// Nothing if the workload does not make the call in these circumstances.
  std::optional<Need> need_of(const Call& call) const;
  const ResourceTemplate* template_of(std::string_view kind) const;
  /// Whether some provisioner or release uses `key`, so that it cannot be the user's own tag.
  bool is_reserved(std::string_view key) const;
};

/// A described resource, and the clusters that it says it belongs to.
struct Member {
  const Resource* resource;
  std::vector<std::string> clusters;
};

/// The same for every role of the model that serves the workload.
std::vector<Member> members_of(const Model& model, const Profile& profile);

/// One setting for each cluster that the role could be meant for; never none.
std::vector<WorkloadContext> possible_contexts(const WorkloadInstance& instance, const Role& role,
                                               const Model& model,
                                               const std::vector<Member>& members,
                                               const WorkloadOptions& options);

/// The clusters that the tags and ARNs in `policies` name.
std::vector<std::string> clusters_named(const Policies& policies, const Profile& profile);

}  // namespace rolecall
