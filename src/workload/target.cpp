// Builds a call's targets from the described resources, or from resource templates if none are
// described.

#include "rolecall/workload/target.h"

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/template_variables.h"

namespace rolecall {
namespace {

std::string concrete(std::string_view text, const AwsLocation& location) {
  return with_stand_ins(fill_location(text, location));
}

void set_tags(std::vector<Tag>& tags, const std::vector<TagTemplate>& templates,
              const WorkloadContext& workload, const AwsLocation& location) {
  for (const TagTemplate& tag : templates) {
    if (tag.optional || !tag.releases.include(workload.version)) continue;
    std::string key = concrete(tag.key, location);
    std::erase_if(tags, [&](const Tag& old) { return old.key == key; });
    tags.push_back({std::move(key), concrete(tag.value, location)});
  }
}

std::string usual_arn(const ResourceTemplate& shape) {
  const std::string arn =
      replace_all(shape.arn, "{choice}", shape.choices.empty() ? "" : shape.choices[0]);
  return shape.name.empty() ? arn : replace_all(arn, "{name}", shape.name);
}

Target default_target(const ResourceTemplate& shape, const WorkloadContext& workload,
                      const AwsLocation& location) {
  Target target{.shape = &shape, .resource = {.arn = concrete(usual_arn(shape), location)}};
  AwsLocation fixed = workload.stated;
  fixed.cluster = location.cluster;
  target.open_arn = fill_location(shape.arn, fixed);
  set_tags(shape.created ? target.resource.request_tags : target.resource.tags, shape.tags,
           workload, location);
  return target;
}

bool is_of_shape(const Resource& resource, const ResourceTemplate& shape) {
  if (!shape.describable) return false;
  return resource.kind.empty() ? glob(with_stars(shape.arn), resource.arn)
                               : resource.kind == shape.kind;
}

void add_described(std::vector<Target>& targets, const std::vector<const Resource*>& resources,
                   const ResourceTemplate& shape, const WorkloadContext& workload) {
  for (const Resource* resource : resources) {
    if (!is_of_shape(*resource, shape)) continue;
    Target& target = targets.emplace_back(Target{.shape = &shape, .resource = *resource});
    if (!resource->arn.empty()) continue;
    AwsLocation fixed = workload.stated;
    fixed.cluster = resource->cluster.empty() ? workload.location.cluster : resource->cluster;
    const ResourceTemplate named{
        .arn = shape.arn, .name = resource->name, .choices = shape.choices};
    target.open_arn = fill_location(replace_all(shape.arn, "{name}", resource->name), fixed);
    target.resource.arn = concrete(fill_location(usual_arn(named), fixed), workload.location);
  }
}

/// Whether the described resources show that none of this kind exists. For example, if no described
/// Auto Scaling group has the tag eks:nodegroup-name, there is no managed node group.
bool is_ruled_out(const ResourceTemplate& shape, const WorkloadContext& workload) {
  const ResourceTemplate* group = workload.template_of("group");
  if (shape.implied_by.empty() || group == nullptr) return false;
  bool any_group = false;
  for (const Resource* resource : workload.own) {
    if (find_tag(resource->tags, shape.implied_by) != nullptr) return false;
    any_group = any_group || is_of_shape(*resource, *group);
  }
  return any_group;
}

void finish(std::vector<Target>& targets, const Call& call, const WorkloadContext& workload) {
  for (Target& target : targets) {
    if (target.shape != nullptr) target.resource.type = target.shape->type;
    set_tags(target.resource.request_tags, call.sends, workload, workload.location);
  }
}

std::string region_of(const Call& call, const std::string& home) {
  if (call.regions == nullptr) return home;
  const Value* entry =
      find_first(call.regions->items(), [&](const Value& e) { return glob(e.key, home); });
  return entry == nullptr ? home : std::string(entry->text);
}

}  // namespace

std::string Target::description() const {
  if (shape == nullptr) return format_text("{}", resource.arn);
  if (resource.span) {
    const std::string_view name = resource.name.empty() ? resource.arn : resource.name;
    return format_text("the {} {}", shape->noun, name);
  }
  return format_text("the {}", shape->noun);
}

std::vector<Target> own_targets(const Call& call, const WorkloadContext& workload) {
  std::vector<Target> targets;
  if (call.on.empty()) targets.push_back({.resource = {.arn = "*"}});
  for (const std::string_view kind : call.on) {
    if (kind == "*" || kind.starts_with("arn:")) {
      targets.push_back({.resource = {.arn = concrete(kind, workload.location)},
                         .open_arn = fill_location(kind, workload.stated)});
      continue;
    }
    const ResourceTemplate* shape = workload.template_of(kind);
    if (shape == nullptr) continue;  // this provisioner makes none
    const size_t count = targets.size();
    add_described(targets, workload.own, *shape, workload);
    if (targets.size() == count && !is_ruled_out(*shape, workload)) {
      targets.push_back(default_target(*shape, workload, workload.location));
    }
  }
  finish(targets, call, workload);
  return targets;
}

std::vector<Target> neighbour_targets(const Call& call, const WorkloadContext& workload) {
  std::vector<Target> targets;
  AwsLocation elsewhere = workload.location;
  elsewhere.cluster = "<another-cluster>";
  for (const std::string_view kind : call.on) {
    const ResourceTemplate* shape = workload.template_of(kind);
    if (shape == nullptr || shape->created) continue;
    add_described(targets, workload.others, *shape, workload);
    Target& imagined = targets.emplace_back(default_target(*shape, workload, elsewhere));
    // The made-up resource may be in whichever region and account the policy names, unless they are
    // stated. Its name is a stand-in, which no policy names.
    AwsLocation fixed = workload.stated;
    fixed.cluster = elsewhere.cluster;
    std::string arn = with_stand_ins(fill_location(usual_arn(*shape), fixed));
    for (const std::string_view variable : {"partition", "region", "account"}) {
      arn = replace_all(arn, format_text("<{}>", variable), format_text("{{{}}}", variable));
    }
    imagined.open_arn = arn;
  }
  for (Target& target : targets) target.neighbour = true;
  finish(targets, call, workload);
  return targets;
}

Request request_for(const Call& call, const Target& target, const WorkloadContext& workload) {
  AwsLocation location = workload.location;
  location.fill_from({.region = "<region>", .account = "<account>", .cluster = "<cluster>"});
  location.region = region_of(call, location.region);
  Request request = request_for(call.action, target.resource, location);
  request.context.distinct_symbols = target.neighbour;
  // A policy that asks for this tag is written for Pod Identity, which sets it.
  if (workload.session_tags)
    request.context.set("aws:PrincipalTag/eks-cluster-name", {location.cluster});
  if (call.context == nullptr) return request;
  for (const Value& entry : call.context->items()) {
    std::vector<std::string> values;
    for (const Value& value : entry.as_list())
      values.push_back(with_symbols(fill_location(value.text, workload.location)));
    request.context.set(entry.key, std::move(values));
  }
  return request;
}

std::string arn_pattern(const ResourceTemplate& shape, const AwsLocation& location) {
  // If a tag can limit the grant, leave the name as a wildcard, since users can change names.
  const bool fenced = std::ranges::any_of(shape.tags, &TagTemplate::fence);
  const bool any_choice = shape.choices.size() > 1 && !shape.choices[0].empty();
  const std::string arn = fenced || any_choice ? std::string(shape.arn) : usual_arn(shape);
  return with_stars(fill_location(arn, location));
}

}  // namespace rolecall
