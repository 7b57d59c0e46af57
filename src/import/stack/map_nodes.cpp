// Maps node groups, Auto Scaling groups and Fargate profiles into the model, with their node roles
// and the tags that the groups will have once deployed.

#include "mapper.h"
#include "rolecall/syntax/builtin.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// The tags that EKS puts on the Auto Scaling group of a managed node group.
std::vector<Tag> tags_from_eks(std::string_view cluster, std::string_view node_group) {
  const auto filled = [&](std::string_view text) {
    return text.contains("{cluster}") ? replace_all(text, "{cluster}", cluster)
                                      : replace_all(text, "{nodegroup}", node_group);
  };
  std::vector<Tag> tags;
  for (const Value& tag :
       builtin_document("provisioners/eks.yaml")["resources"]["group"]["tags"].items())
    tags.push_back({filled(tag.key), filled(tag.is_object() ? tag["value"].text : tag.text)});
  return tags;
}

void put_tag(std::vector<Tag>& tags, Tag tag) {
  std::erase_if(tags, [&](const Tag& old) { return old.key == tag.key; });
  tags.push_back(std::move(tag));
}

const Tag* tag_starting(const std::vector<Tag>& tags, std::string_view prefix) {
  return find_first(tags, [&](const Tag& tag) { return tag.key.starts_with(prefix); });
}

}  // namespace

std::vector<Tag> Mapper::tags_of(const Value& tags, bool& partial) {
  std::vector<Tag> all;
  partial = partial || is_open(tags);
  for (const Value& tag : tags.items()) {
    const std::string_view key = tags.is_array() ? property(tag, "key").text : tag.key;
    // A key that starts with a symbol could be any key.
    partial = partial || tag.spread || key.starts_with(kSymbolLead);
    if (!tag.spread && !key.empty() && !key.starts_with(kSymbolLead) && key != "__defaults")
      put_tag(all, {std::string(key),
                    std::string(tags.is_array() ? property(tag, "value").text : tag.text)});
  }
  return all;
}

void Mapper::add_node_group(const Declaration& group) {
  const Value& settings = group.properties;
  const std::string cluster(property(settings, "cluster_name").text);
  const std::string name = derived(group, "name");
  const Value& role = property(settings, "node_role_arn", "NodeRole");
  model_.pools.push_back({NodePool::Kind::Managed, name, cluster, std::string(role.text),
                          group.span,
                          truth(property(settings, "ami_type").text.contains("WINDOWS")), true});
  if (cluster.empty()) return;

  Resource nodegroup{.kind = "nodegroup", .name = name, .cluster = cluster, .span = group.span};
  nodegroup.tags = tags_of(stack_.default_tags, nodegroup.partial);
  for (Tag& tag : tags_of(property(settings, "tags"), nodegroup.partial))
    put_tag(nodegroup.tags, std::move(tag));

  // The node group's Auto Scaling group. EKS copies none of the node group's tags to it.
  Resource scaling{.kind = "group",
                   .name = "eks-" + name + "-" + symbol("${" + group.address + ".id}"),
                   .cluster = cluster,
                   .span = group.span};
  scaling.tags = tags_from_eks(cluster, name);
  for (Tag& tag : tags_of(group.annotations.group_tags, scaling.partial))
    put_tag(scaling.tags, std::move(tag));
  scaling.partial = scaling.partial || stack_.gaps.could_hide(Hidden::Resources);
  model_.resources.push_back(std::move(nodegroup));
  model_.resources.push_back(std::move(scaling));
}

std::string Mapper::role_of_profile(const Value& profile) const {
  const std::string_view name = after_last(
      profile.items().empty() ? profile.text : property(profile, "arn", "name").text, '/');
  const auto* found = find_first(all("aws_iam_instance_profile"), [&](const Declaration* each) {
    return derived(*each, "name") == name;
  });
  const auto roles = found == nullptr ? std::span<const Value>()
                                      : property((*found)->properties, "role", "roles").as_list();
  return roles.empty() ? "" : std::string(roles[0].text);
}

/// Flags the roles of standalone EC2 instances, such as bastions.
void Mapper::mark_lone_instances() {
  for (const Declaration* instance : all("aws_instance")) {
    const Value& profile = property(instance->properties, "iam_instance_profile");
    if (Role* role = profile ? model_.role_named(role_of_profile(profile)) : nullptr)
      role->on_lone_instance = true;
  }
}

/// Finds an Auto Scaling group's role through its launch template or launch configuration, and the
/// instance profile in that. Returns an empty string if the role cannot be found.
std::string Mapper::role_of_group(const Declaration& group) const {
  const Value& settings = group.properties;
  if (const Value& role = group.annotations.node_role) return std::string(role.text);
  const Value& mixed =
      property(property(property(settings, "mixed_instances_policy"), "launch_template"),
               "launch_template_specification");
  const Value& launch = mixed ? mixed : property(settings, "launch_template");
  std::string_view wanted = property(launch, "id", "launch_template_id").text;
  if (wanted.empty()) wanted = property(launch, "name", "launch_template_name").text;
  if (wanted.empty())
    wanted = property(settings, "launch_configuration", "LaunchConfigurationName").text;

  for (const std::string_view type : {"aws_launch_template", "aws_launch_configuration"}) {
    for (const Declaration* source : all(type)) {
      if (derived(*source, "name") != wanted && property(source->properties, "id").text != wanted)
        continue;
      const Value& data = property(source->properties, "LaunchTemplateData");
      const Value& profile = property(data ? data : source->properties, "iam_instance_profile");
      if (std::string role = role_of_profile(profile); !role.empty()) return role;
    }
  }
  return {};
}

void Mapper::add_scaling_group(const Declaration& group) {
  Resource resource{.kind = "group", .name = derived(group, "name"), .span = group.span};
  resource.tags = tags_of(property(group.properties, "tag", "tags"), resource.partial);
  const Tag* owner = tag_starting(resource.tags, group_tags().owner_prefix);
  if (owner != nullptr) {
    Truth windows = truth(group.annotations.ami_type.contains("WINDOWS"));
    if (icontains(group.address, "windows")) windows = windows | Truth::Maybe;
    model_.pools.push_back({NodePool::Kind::SelfManaged, resource.name,
                            owner->key.substr(group_tags().owner_prefix.size()),
                            role_of_group(group), group.span, windows, group.annotations.admitted});
  }
  // Keep only groups that are tagged for a cluster (a bastion's is not), and whose tags are all
  // known, since an unknown tag could change what a policy's conditions match.
  const bool of_cluster = owner != nullptr ||
                          tag_starting(resource.tags, group_tags().discovery_prefix) != nullptr ||
                          find_tag(resource.tags, group_tags().old_owner) != nullptr;
  if (property(group.properties, "launch_configuration", "LaunchConfigurationName").is_string())
    resource.features.emplace_back("launch-configurations");
  if (of_cluster && !resource.partial) model_.resources.push_back(std::move(resource));
}

void Mapper::map_nodes() {
  mark_lone_instances();
  for (const Declaration* group : all("aws_eks_node_group")) add_node_group(*group);
  for (const Declaration* group : all("aws_autoscaling_group")) add_scaling_group(*group);
  for (const Declaration* profile : all("aws_eks_fargate_profile")) {
    model_.pools.push_back(
        {NodePool::Kind::Fargate,
         std::string(property(profile->properties, "fargate_profile_name").text),
         std::string(property(profile->properties, "cluster_name").text),
         std::string(property(profile->properties, "pod_execution_role_arn").text), profile->span,
         Truth::No, true});
  }
  std::vector<Resource>& resources = model_.resources;
  for (const Declaration* extra : all("aws_autoscaling_group_tag")) {
    const std::string_view name = property(extra->properties, "autoscaling_group_name").text;
    const bool is_known = std::ranges::count(resources, name, &Resource::name) > 0;
    const Value& tag = property(extra->properties, "tag");
    for (Resource& group : resources) {
      // A name that is unknown, or that AWS makes up, may be any group's.
      const bool may_be_it =
          !is_known && (name.empty() || has_symbol(name) || has_symbol(group.name));
      if (group.kind != "group" || (group.name != name && !may_be_it)) continue;
      for (Tag& each :
           tags_of(tag.is_object() ? arena_.list({&tag, 1}, tag.span) : tag, group.partial))
        put_tag(group.tags, std::move(each));
    }
  }
  // If some groups have autoscaler discovery tags, drop the rest: their size is fixed on purpose.
  const auto is_discovered = [](const Resource& group) {
    return tag_starting(group.tags, group_tags().discovery_prefix) != nullptr;
  };
  if (std::ranges::any_of(resources, is_discovered))
    std::erase_if(resources, [&](const Resource& each) {
      return each.kind == "group" && !is_discovered(each);
    });
}

}  // namespace rolecall
