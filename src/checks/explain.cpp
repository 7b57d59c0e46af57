// Words the reason, label and advice for each `Diagnosis::Cause`.

#include "rolecall/checks/explain.h"

#include <array>

#include "fixes.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/template_variables.h"

namespace rolecall {
namespace {

using Cause = Diagnosis::Cause;

std::string wanted_by(const Condition& condition) {
  std::vector<std::string> values;
  values.reserve(condition.values.size());
  for (const Operand& value : condition.values)
    values.push_back(format_text("\"{}\"", value.node->text));
  return join_words(values, "or", 3);
}

bool is_read(const CallResult& result) {
  return result.call->known != nullptr && result.call->known->is_read();
}

std::string move_it_out(const CallResult& result) {
  return format_text(
      "move the read out of this statement ({})",
      fix_command(*result.diagnosis.policy, result.call->metadata ? "--fix" : "--diff"));
}

const TagTemplate* find_template(const ResourceTemplate* shape, std::string_view key,
                                 const AwsLocation& location) {
  if (shape == nullptr) return nullptr;
  return find_first(shape->tags, [&](const TagTemplate& tag) {
    return iequals(fill_location(tag.key, location), key);
  });
}

Explanation never_passes(const CallResult& result, const Condition& condition) {
  Explanation told{.reason = format_text("the request never carries the key {}", condition.key),
                   .span = condition.node->key_span(),
                   .label = "so this condition can never pass",
                   .help = "remove the condition, or use a key that the action carries"};
  const auto tag = as_tag_key(condition.key);
  const std::string general = tag ? "aws:" + std::string(after(condition.key, ":")) : "";
  if (is_read(result)) {
    told.help = move_it_out(result);
  } else if (tag && catalog::carries(*result.call->known, general)) {
    told.help = format_text("spell the key {}", general);
  } else if (tag &&
             result.request.context.find("aws:ResourceTag/" + std::string(tag->key)) != nullptr) {
    told.help =
        format_text("test the tag that the resource has, with aws:ResourceTag/{}", tag->key);
  }
  return told;
}

/// Adds what is known about why a tag is absent.
void explain_absence(Explanation& told, const CallResult& result, const TagKey& tag,
                     const WorkloadContext& workload) {
  const TagTemplate* own = find_template(result.target.shape, tag.key, workload.location);
  const ResourceTemplate* group = workload.template_of("group");
  const TagTemplate* on_group = find_template(group, tag.key, workload.location);
  if (own != nullptr && !own->releases.include(workload.version)) {
    told.label = own->releases.until.empty()
                     ? format_text("{} sets this tag only from release {}", workload.profile->title,
                                   own->releases.since)
                     : format_text("{} set this tag only up to release {}", workload.profile->title,
                                   own->releases.until);
    told.help = "use the tags of the release that you run, or name it with --workload-version";
  } else if (tag.key.contains('*')) {
    told.label = "a key cannot hold a wildcard";
    told.help = "name the tag in full";
  } else if (own == nullptr && on_group != nullptr && result.target.shape != nullptr &&
             result.target.shape->kind == "nodegroup") {
    told.label = "EKS puts this tag on the Auto Scaling group, not on the node group";
  }
}

Explanation condition_fails(const CallResult& result, const Condition& condition,
                            const WorkloadContext& workload) {
  const auto tag = as_tag_key(condition.key);
  const bool on_resource = tag && tag->of == TagKey::Of::Resource;
  const std::string holder = on_resource ? result.target.description() : "the request";
  const std::string subject =
      tag ? format_text("tag {}", tag->key) : format_text("key {}", condition.key);
  const std::string place =
      on_resource || result.target.shape == nullptr ? "" : " on " + result.target.description();
  // A resource that never has tags, such as a name that is not yet in use, cannot be given one.
  const ResourceTemplate* shape = result.target.shape;
  const bool taggable =
      on_resource && (shape == nullptr || shape->describable || !shape->tags.empty());
  Explanation told{.span = condition.node->span,
                   .help = taggable ? format_text("tag {}, or correct the condition", holder)
                                    : "correct the condition"};
  told.span.begin = std::min(told.span.begin, condition.node->key_span().begin);
  if (is_read(result) && tag)
    told.help = move_it_out(result) + (taggable ? ", or tag " + holder : "");

  const Context::Entry* actual = result.request.context.find(condition.key);
  if (actual == nullptr || actual->values.empty()) {
    told.reason = format_text("{}{} lacks the {}", holder, place, subject);
    told.label = format_text("{} has no such {}", holder, tag ? "tag" : "key");
    if (tag) explain_absence(told, result, *tag, workload);
    return told;
  }
  std::vector<std::string> values;
  for (const std::string& value : actual->values) {
    if (value_passes(condition, value, result.request.context) != Truth::Yes)
      values.push_back(format_text("\"{}\"", value));
  }
  const std::string found = values.empty() ? "several values" : join_words(values);
  told.reason = format_text("{}{} has {} for the {}, where {} tests for {}", holder, place, found,
                            subject, condition.block->key, wanted_by(condition));
  told.label = format_text("the actual value is {}", found);
  const auto starred = [](const Operand& value) { return value.text.contains('*'); };
  if (condition.op.test != Operator::Test::Like && std::ranges::any_of(condition.values, starred)) {
    told.help = format_text("{} takes * literally; use StringLike", condition.block->key);
  }
  return told;
}

Explanation resource_mismatch(const CallResult& result, const WorkloadContext& workload) {
  const Element<Operand>& resources = result.diagnosis.statement->resources;
  const Value& first = *resources.items[0].node;
  Explanation told{.span = first.span};
  if (resources.negated) {
    told.reason = format_text("NotResource excludes {}", result.request.resource);
    told.label = "excluded here";
    told.help = "narrow NotResource";
  } else if (result.request.resource == "*") {
    told.reason = format_text("it takes no resource, so only \"*\" can match, not {}", first.text);
    told.label = "cannot match";
    told.help = is_read(result) ? move_it_out(result) : "grant it on \"*\"";
  } else {
    told.reason = format_text("{} does not match {}", first.text, result.target.description());
    told.label = format_text("the request is for {}", result.request.resource);
    const bool usual = result.target.shape != nullptr && !result.target.described();
    told.help = format_text(
        "use a Resource like {}",
        usual ? arn_pattern(*result.target.shape, workload.location) : result.request.resource);
    if (is_read(result) && !result.target.described())
      told.help = move_it_out(result) + ", or " + told.help;
  }
  return told;
}

Explanation blocked(const CallResult& result) {
  const Decision& decision = result.decision;
  const std::string where =
      decision.policy == nullptr ? "" : " " + decision.policy->node->span.source->path().shown();
  const std::string layer = format_text("the {}{}", name_of(decision.layer), where);
  if (decision.verdict == Verdict::ImplicitDeny) {
    Explanation told{.reason = layer + " does not allow it",
                     .label = "not allowed here",
                     .help = "allow it in " + layer + " too"};
    if (decision.policy != nullptr) told.span = decision.policy->anchor();
    if (decision.condition != nullptr) told.span = decision.condition->node->key_span();
    return told;
  }
  Explanation told{.reason = format_text("a Deny in {} cancels the grant", layer),
                   .span = decision.statement->span_for(result.call->known),
                   .label = "denied here",
                   .help = "exempt the call from that Deny"};
  for (const Condition& condition : decision.statement->conditions) {
    const Context::Entry* actual = result.request.context.find(condition.key);
    told.label += actual == nullptr
                      ? format_text("; the request has no {}", condition.key)
                      : format_text("; {} is {}", condition.key, join_words(actual->values));
  }
  return told;
}

}  // namespace

Explanation explain(const CallResult& result, const WorkloadContext& workload) {
  const Diagnosis& diagnosis = result.diagnosis;
  switch (diagnosis.cause) {
    case Cause::NeverPasses: return never_passes(result, *diagnosis.failed[0]);
    case Cause::TagMissing:
    case Cause::ConditionFails: return condition_fails(result, *diagnosis.failed[0], workload);
    case Cause::ResourceMismatch: return resource_mismatch(result, workload);
    case Cause::Blocked: return blocked(result);
    default:
      return {.reason = diagnosis.statement == nullptr
                            ? "no statement grants it"
                            : "no statement grants it on " + result.target.description(),
              .help = "grant it"};
  }
}

std::string default_assumed(const CallResult& result, const WorkloadContext& workload) {
  const ResourceTemplate* shape = result.target.shape;
  if (shape == nullptr || result.target.described()) return {};
  if (result.target.resource.partial)
    return format_text("the tags of {} that cannot be read do not satisfy the policy",
                       result.target.description());
  if (contains(std::array<std::string_view, 2>{"group", "nodegroup"}, shape->kind)) {
    return format_text("{} with default tags (--resources gives the real ones)",
                       workload.provisioner->title);
  }
  return workload.version
             ? format_text("the default names and tags of {}", workload.profile->title)
             : format_text("the newest release of {} (--workload-version names another)",
                           workload.profile->title);
}

}  // namespace rolecall
