#include "rolecall/engine/rewrite.h"

#include "rolecall/checks/checks.h"
#include "rolecall/eval/compare.h"
#include "rolecall/fix/generate.h"
#include "rolecall/fix/split.h"
#include "rolecall/import/import.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/holes.h"

namespace rolecall {
namespace {

/// A file that is a JSON policy and nothing else keeps its layout.
std::string text_of(const Draft& draft, const Policy& policy, const Source& source) {
  const Span span = policy.node->span;
  const bool bare = span.source == &source &&
                    trim(source.text().substr(source.start())) == span.text() &&
                    looks_like_json(span.text());
  if (bare && draft.is_intact()) return std::string(source.text());
  const std::optional<Edit> edit = bare ? edit_for(draft) : std::nullopt;
  return edit ? apply_edits(source.text(), {*edit}) : to_json(draft);
}

bool has_allow(const Draft& draft) {
  return (draft.key == "Effect" && draft.text != "Deny") ||
         std::ranges::any_of(draft.items, has_allow);
}

const Policy* parse_again(const std::string& text, Estate& estate) {
  return import_policies(std::make_shared<Source>("output.json", text), estate)[0];
}

void remark_on_size(const Policy& policy, std::string_view name,
                    std::vector<std::string>& remarks) {
  const size_t size = policy_size(*policy.node);
  if (size <= kLargestManagedPolicy) return;
  remarks.push_back(say("{} has {} characters, over IAM's limit of {} for a managed policy{}", name,
                        size, kLargestManagedPolicy,
                        size > kLargestInlinePolicies
                            ? say(" and {} for a role's inline ones", kLargestInlinePolicies)
                            : ""));
}

/// What a generated grant takes for granted about the resource.
void remark_on_target(const Target& target, const Setting& setting,
                      std::vector<std::string>& remarks) {
  const ResourceTemplate& shape = *target.shape;
  if (shape.describable && shape.tags.empty() && !shape.name.empty() && !target.described()) {
    add_unique(remarks, say("the {} is taken to be {}; --resources gives the real one", shape.noun,
                            arn_pattern(shape, setting.scope)));
  }
  for (const TagTemplate& tag : shape.tags) {
    if (!tag.fence || !tag.optional) continue;
    add_unique(remarks,
               say("it requires the tag {}, which {} sets only if it is told the cluster's name",
                   fill_scope(tag.key, setting.scope), setting.profile->title));
  }
}

std::string prove(const Policy& original, const Policies& outputs,
                  const std::vector<std::string>& freed) {
  const Comparison change = compare({&original}, outputs);
  if (!only_gains(change, {freed.begin(), freed.end()})) {
    throw Error(say("the split cannot be proved to change nothing else, so it is not given{}{}",
                    change.doubt().empty() ? "" : ": ", change.doubt()));
  }
  const std::vector<std::string> gained = change.gained.actions();
  if (gained.empty())
    return change.gained.doubt.empty()
               ? "allows exactly what it did: nothing gained; nothing lost"
               : say("may now also allow {}; no write gained; nothing lost", listed(freed));
  return say("now also allows {} ({}); no write gained; nothing lost",
             gained.size() == 1 ? "this read" : say("these {} reads", gained.size()),
             listed(gained, "and", 20));
}

std::vector<Finding> errors_in(const Estate& estate) {
  std::vector<Finding> faults = run_checks({estate});
  std::erase_if(faults, [](const Finding& finding) {
    // Size and Sids are what a split mends.
    const bool mendable =
        finding.rule->id == "policy-too-large" || finding.rule->id == "invalid-sid";
    return finding.rule->category != "invalid" || finding.severity != Severity::Error || mendable;
  });
  std::ranges::sort(faults, comes_before);
  return faults;
}

}  // namespace

SplitResult split_source(const SourcePtr& source, const Surroundings& surroundings, bool in_two) {
  Estate estate;
  const Imported imported = import_file(source, estate, true);
  if (imported.fault) return {.faults = {syntax_finding(*imported.fault)}};
  if (std::vector<Finding> faults = errors_in(estate); !faults.empty())
    return {.faults = std::move(faults)};
  const Policy& policy = sole_identity_policy(estate, source->path(), imported);
  if (policy.partial)
    throw Error(say("{}: a placeholder stands for whole statements, so they cannot be split",
                    source->path()));

  estate.roles.clear();
  Role& role = surroundings.add_role(estate, {&policy});
  role.workloads = surroundings.options().workloads;
  const Split split = split_policy(policy, take_rolls(role, estate, surroundings.options()));

  SplitResult result;
  Policies outputs;
  std::vector<std::string> sizes;
  const auto output = [&](const Draft& draft, std::string& text, std::string_view name) {
    if (in_two && !has_allow(draft)) return;
    text = text_of(draft, policy, *source);
    remark_on_size(*outputs.emplace_back(parse_again(text, estate)), name, sizes);
  };
  if (in_two) {
    output(split.reads, result.reads, "the read policy");
    output(split.writes, result.writes, "the write policy");
    if (outputs.empty())
      throw Error(say("{} allows nothing, so there is nothing to split", source->path()));
  } else {
    output(split.whole, result.whole, "the policy");
  }
  result.remarks.push_back(prove(policy, outputs, split.freed));
  for (const std::string& text : split.withheld)
    result.remarks.push_back("still blocked, as it reads data: " + text);
  for (const std::string& text : split.kept_whole)
    result.remarks.push_back("kept whole, with the writes: " + text);
  result.remarks.insert(result.remarks.end(), sizes.begin(), sizes.end());
  return result;
}

Generated generate_policy(const Surroundings& surroundings) {
  Estate estate;
  Role& role = surroundings.add_role(estate, {});
  role.workloads = surroundings.options().workloads;
  if (role.workloads.empty()) throw Error("generate needs --workload NAME");
  const std::vector<Roll> rolls = take_rolls(role, estate, surroundings.options());
  if (rolls[0].setting.scope.cluster.empty())
    throw Error("generate needs --cluster NAME, to scope the policy to");

  Generated result{to_json(least_policy(rolls))};
  std::vector<std::string_view> features;
  bool any_needed = false;
  for (const Roll& roll : rolls) {
    for (const Answer& answer : roll.answers) {
      any_needed = any_needed || answer.need != Need::OptIn;
      if (answer.need == Need::OptIn && !answer.call->feature.empty())
        add_unique(features, answer.call->feature);
      if (answer.need != Need::OptIn && answer.target.shape != nullptr)
        remark_on_target(answer.target, roll.setting, result.remarks);
    }
  }
  if (!any_needed) throw Error("the workload needs no call, so there is no policy to write");
  if (!features.empty())
    result.remarks.push_back(
        say("left out until --feature names them: {}", listed(features, "and", 20)));
  remark_on_size(*parse_again(result.policy, estate), "the policy", result.remarks);
  return result;
}

}  // namespace rolecall
