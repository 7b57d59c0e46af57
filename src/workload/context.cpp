// Chooses the provisioner and the candidate clusters for a role, and decides which described
// resources belong to each cluster.

#include "rolecall/workload/context.h"

#include "infer_location.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/registry.h"
#include "rolecall/workload/template_variables.h"
#include "rolecall/workload/trust.h"

namespace rolecall {
namespace {

constexpr size_t kMostClusters = 8;

const Provisioner& choose_provisioner(const Role& role, const WorkloadOptions& options) {
  if (!options.provisioner.empty()) return provisioner_named(options.provisioner);
  const Provisioner* found = find_first(provisioners(), [&](const Provisioner& provisioner) {
    return fits(provisioner.signatures, role.layers.identity);
  });
  return found == nullptr ? provisioner_named("eks") : *found;
}

std::vector<std::string> candidate_clusters(const WorkloadContext& workload, const Role& role,
                                            const std::vector<Member>& members) {
  if (!workload.stated.cluster.empty()) return {workload.stated.cluster};
  std::vector<std::string> named = clusters_named(role.layers.identity, *workload.profile);
  std::vector<std::string> described;
  for (const Member& member : members) {
    if (!member.clusters.empty()) add_unique(described, member.clusters[0]);
  }
  std::vector<std::string> both = named;
  std::erase_if(both, [&](const std::string& name) { return !contains(described, name); });
  if (!both.empty()) return both;
  // The policy names none of the described clusters, so its cluster name is wrong or absent.
  if (!described.empty()) return described;
  if (named.empty()) named = clusters_named(role.layers.boundary, *workload.profile);
  return named.empty() ? std::vector<std::string>{""} : named;
}

bool seems_own(const Resource& resource, const std::string& cluster) {
  return resource.name.contains(cluster) || resource.arn.contains(cluster) ||
         resource.tags.empty() ||
         find_tag(resource.tags, group_tags().discovery_enabled) != nullptr;
}

/// Sorts the described resources into `workload.own` and `workload.others`. A resource that names
/// no cluster counts as this cluster's. But if some resources do name this cluster, as in a listing
/// of a whole account, it must also pass `seems_own`.
void sort_members(WorkloadContext& workload, const std::vector<Member>& members,
                  const Model& model) {
  const std::string& cluster = workload.location.cluster;
  const std::vector<std::string> told = workload.features;  // options override the files
  const bool some_tagged = std::ranges::any_of(members, [&](const Member& member) {
    return member.resource->kind != "nodegroup" && contains(member.clusters, cluster);
  });
  for (const auto& [resource, clusters] : members) {
    const bool own = clusters.empty() ? !some_tagged || seems_own(*resource, cluster)
                                      : contains(clusters, cluster);
    // Skip a resource whose cluster name has unknown parts: it may or may not be this cluster's.
    const auto may_be_own = [&](const std::string& name) {
      return !model.are_different_clusters(name, cluster);
    };
    if (!own && std::ranges::any_of(clusters, may_be_own)) continue;
    (own ? workload.own : workload.others).push_back(resource);
    if (!own) continue;
    if (!resource->arn.empty()) workload.stated.fill_from(infer_location(resource->arn));
    for (const std::string& feature : resource->features) {
      if (!contains(told, "no-" + feature)) add_unique(workload.features, feature);
    }
  }
}

void complete_location(WorkloadContext& workload, const AwsLocation& suggested) {
  const auto add_partition = [](AwsLocation& location) {
    if (!location.region.empty())
      location.fill_from({std::string(partition_of_region(location.region))});
  };
  add_partition(workload.stated);
  workload.location.fill_from(workload.stated);
  workload.location.fill_from(suggested);
  add_partition(workload.location);
  workload.location.fill_from({.partition = "aws"});
}

}  // namespace

std::optional<Need> WorkloadContext::need_of(const Call& call) const {
  const std::string_view partition =
      contains(partitions(), location.partition) ? std::string_view(location.partition) : "aws";
  if (!call.releases.include(version) ||
      (!call.modes.empty() && !contains(call.modes, mode->name)) ||
      (!call.partitions.empty() && !contains(call.partitions, partition)) ||
      (!contains(features, call.feature) &&
       contains(features, "no-" + std::string(call.feature)))) {
    return std::nullopt;
  }
  return contains(features, call.feature) ? Need::Always : call.need;
}

const ResourceTemplate* WorkloadContext::template_of(std::string_view kind) const {
  const auto is_it = [&](const ResourceTemplate& resource) { return resource.kind == kind; };
  const ResourceTemplate* found = find_first(profile->resources, is_it);
  return found != nullptr ? found : find_first(provisioner->resources, is_it);
}

bool WorkloadContext::is_reserved(std::string_view key) const {
  bool reserved = false;
  for_each_known_tag(*profile, [&](const TagTemplate& tag) {
    const bool generic = tag.key == "Name" || tag.key == "*";
    reserved = reserved || (!generic && (iequals(tag.key, key) || cluster_in(tag.key, key)));
  });
  return reserved;
}

std::vector<Member> members_of(const Model& model, const Profile& profile) {
  std::vector<Member> members;
  members.reserve(model.resources.size());
  for (const Resource& resource : model.resources)
    members.push_back({&resource, clusters_of(resource, profile)});
  return members;
}

std::vector<WorkloadContext> possible_contexts(const WorkloadInstance& instance, const Role& role,
                                               const Model& model,
                                               const std::vector<Member>& members,
                                               const WorkloadOptions& options) {
  WorkloadContext base{.profile = instance.profile,
                       .provisioner = &choose_provisioner(role, options),
                       .mode = instance.mode,
                       .version = parse_version(instance.release),
                       .features = instance.features,
                       .stated = options.location};
  base.session_tags = role.layers.resource.empty() || role.trust_guessed ||
                      trusts_service(role.layers.resource, kPodIdentity);
  base.stated.fill_from({.cluster = role.cluster});
  base.stated.fill_from(model.location);
  base.features.insert(base.features.end(), base.provisioner->features.begin(),
                       base.provisioner->features.end());
  const AwsLocation suggested = infer_location(role.layers);
  std::vector<WorkloadContext> contexts;
  for (const std::string& cluster : candidate_clusters(base, role, members)) {
    WorkloadContext& workload = contexts.emplace_back(base);
    workload.location.cluster = cluster;
    sort_members(workload, members, model);
    complete_location(workload, suggested);
    if (contexts.size() == kMostClusters) break;
  }
  return contexts;
}

}  // namespace rolecall
