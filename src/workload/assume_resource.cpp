// Gives a policy the benefit of the doubt: if it requires a resource name or a custom tag that no
// file contradicts, the simulated resource is assumed to have it.

#include <array>
#include <map>

#include "infer_location.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/target.h"
#include "rolecall/workload/template_variables.h"

namespace rolecall {
namespace {

constexpr int64_t kSearchSteps = 1'000'000;
constexpr size_t kMostTags = 50;  // AWS's limit for one resource

/// Finds an ARN that matches both the policy's `pattern` and the template `open_arn`.
std::optional<std::string> search_arn(std::string_view pattern, std::string_view open_arn) {
  if (!may_overlap(pattern, with_stars(open_arn))) return std::nullopt;
  // Keep the wildcards of the first four fields within their field. Otherwise a `*` for the region
  // could span colons, and the account could then match a resource id, which no real ARN allows.
  const Language wanted = glob_language(pattern, Case::Sensitive, split_arn(pattern) ? 4 : 0);
  const Language possible = language_of_template(open_arn);
  try {
    Budget budget(kSearchSteps);
    return find_text(std::array{&wanted, &possible}, {}, budget);
  } catch (const Budget::Exhausted&) {
    return std::nullopt;  // no real pattern is that intricate
  }
}

/// `search_arn` with a cache, as many calls of a simulation repeat the same search.
std::optional<std::string> common_arn(const std::string& pattern, const std::string& open_arn) {
  constexpr size_t kMostKept = 512;
  thread_local std::map<std::string, std::optional<std::string>> found;
  if (found.size() == kMostKept) found.clear();
  const auto [entry, is_new] = found.try_emplace(open_arn + '\xFF' + pattern);
  if (is_new) entry->second = search_arn(pattern, open_arn);
  return entry->second;
}

/// The ARN templates to try, from the most specific to the least.
std::vector<std::string> forms_of(const Target& target, const WorkloadContext& workload) {
  std::vector<std::string> forms;
  const bool has_choices = target.shape != nullptr && !target.shape->choices.empty();
  for (const std::string_view choice :
       has_choices ? target.shape->choices : std::vector<std::string_view>(1)) {
    const std::string form = replace_all(target.open_arn, "{choice}", choice);
    AwsLocation place = workload.location;
    place.cluster.clear();
    add_unique(forms, fill_location(form, place));
    add_unique(forms, form);
  }
  return forms;
}

bool assume_arn(Target& target, const Statement& statement, const Request& request,
                const WorkloadContext& workload) {
  const bool lists_wanted = statement.allows != statement.resources.negated;
  const Truth matches = resource_matches(statement, request.resource, request.context);
  if (!has_template_variable(target.open_arn) || !lists_wanted ||
      matches == truth(statement.allows))
    return false;
  for (const std::string& form : forms_of(target, workload)) {
    for (const Operand& resource : statement.resources.items) {
      const auto pattern = expand(resource, request.context, true);
      if (auto arn = pattern ? common_arn(*pattern, form) : std::nullopt) {
        target.resource.arn = std::move(*arn);
        target.assumptions.push_back(
            format_text("{} matches {}", target.description(), resource.node->text));
        return true;
      }
    }
  }
  return false;
}

/// A value that satisfies the positive form of `condition`.
std::optional<std::string> wanted_value(const Condition& condition, const Context& context) {
  if (condition.op.family == Operator::Family::Null) return "<value>";
  const bool globs = condition.op.test == Operator::Test::Like;
  for (const Operand& operand : condition.values) {
    auto value = expand(operand, context, globs);
    if (value && globs) return instance_of(*value, "<value>");
    if (value && !value->contains("*")) return value;  // a literal star is a mistake, not a tag
  }
  return std::nullopt;
}

/// Whether the resource could carry this tag although its defaults do not.
bool may_carry(const Tag& tag, const std::vector<TagTemplate>& templates,
               const WorkloadContext& workload) {
  bool any_tag = false;
  for (const TagTemplate& known : templates) {
    any_tag = any_tag || known.key == "*";
    if (!known.releases.include(workload.version) ||
        !iequals(fill_location(known.key, workload.location), tag.key))
      continue;
    return glob(with_stars(fill_location(known.value, workload.location)), tag.value);
  }
  return any_tag || !workload.is_reserved(tag.key);
}

/// Whether the described resources allow for this tag. If manifests list a resource's custom tags
/// (see `ResourceTemplate::tags_from`), it has no others.
bool is_listed(const Tag& tag, const ResourceTemplate& shape, const WorkloadContext& workload) {
  if (shape.tags_from.empty() || workload.is_reserved(tag.key)) return true;
  return std::ranges::all_of(workload.own, [&](const Resource* resource) {
    const auto is_it = [&](const Tag& own) {
      return match(escaped(own.key), tag.key, Case::Ignore) != Truth::No;
    };
    return resource->kind != shape.tags_from || std::ranges::any_of(resource->tags, is_it);
  });
}

bool assume_tag(Target& target, const Condition& condition, const Request& request,
                const Call& call, const WorkloadContext& workload) {
  const auto key = as_tag_key(condition.key);
  const auto value = wanted_value(condition, request.context);
  if (!key || !value || key->key.contains('*')) return false;
  const bool sent = key->of == TagKey::Of::Request;
  std::vector<Tag>& tags = sent ? target.resource.request_tags : target.resource.tags;
  if (tags.size() >= kMostTags || (sent ? tags.empty() : target.shape->created)) return false;
  const Tag wanted{std::string(key->key), *value};
  if (!is_listed(wanted, *target.shape, workload)) return false;
  const auto& templates = sent && !target.shape->created ? call.sends : target.shape->tags;
  // A tag that the call itself sends with an empty value cannot be given another value.
  const auto fixed = [&](const TagTemplate& tag) {
    return iequals(tag.key, wanted.key) && tag.value.empty();
  };
  if ((sent && std::ranges::any_of(call.sends, fixed)) || !may_carry(wanted, templates, workload))
    return false;
  std::erase_if(tags, [&](const Tag& old) { return iequals(old.key, wanted.key); });
  tags.push_back(wanted);
  target.assumptions.push_back(
      format_text("{} has the tag {}={}", target.description(), wanted.key, wanted.value));
  return true;
}

}  // namespace

bool assume_resource(Target& target, const Statement& statement, const Call& call,
                     const WorkloadContext& workload) {
  const Request request = request_for(call, target, workload);
  bool changed = assume_arn(target, statement, request, workload);
  if (target.shape == nullptr || target.described() || target.neighbour) return changed;
  for (const Condition& condition : statement.conditions) {
    const bool is_null = condition.op.family == Operator::Family::Null;
    const bool wants_tag =
        is_null ? holds_when_absent(condition) != statement.allows : demands(statement, condition);
    if (wants_tag && condition_holds(condition, request.context) != truth(statement.allows)) {
      changed = assume_tag(target, condition, request, call, workload) || changed;
    }
  }
  return changed;
}

}  // namespace rolecall
