// Pairs each policy before an edit with the one at the same index after it, and compares their
// access and size. Findings are compared by counting them.

#include "proof.h"

#include <map>

#include "rolecall/eval/compare.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

bool is_same_text(const Value& a, const Value& b) {
  return a.kind == b.kind && display(a.key) == display(b.key) &&
         display(a.text) == display(b.text) &&
         std::ranges::equal(a.items(), b.items(), is_same_text);
}

void add_unknowns(const Value& value, std::set<std::string_view>& unknowns) {
  for (const std::string_view text : {value.key, value.text}) {
    for (const std::string_view mark : symbols_in(text)) unknowns.insert(mark);
  }
  for (const Value& item : value.items()) add_unknowns(item, unknowns);
}

/// The unknown values that a fix may refer to: those already in the policy, and the cluster's name,
/// partition, region and account.
std::set<std::string_view> unknowns_known_to(const Policy& policy, const Analysis& analysis) {
  std::set<std::string_view> unknowns;
  add_unknowns(*policy.node, unknowns);
  for (const Simulation* simulation : analysis.simulations_with(policy)) {
    const AwsLocation& location = simulation->workload.location;
    for (const std::string* text :
         {&location.partition, &location.region, &location.account, &location.cluster})
      add_unknowns({.text = *text}, unknowns);
  }
  return unknowns;
}

std::vector<size_t> size_limits_of(const Document& document) {
  if (document.use == Document::Use::Managed) return {kLargestManagedPolicy};
  if (document.use == Document::Use::Inline) return {kLargestInlinePolicies};
  // A policy that the code attaches to no role may be a user's or a group's, with lower limits.
  if (!document.holder.empty() && !document.holder.contains("aws_iam_policy_document."))
    return {kLargestUserPolicies, kLargestGroupPolicies, kLargestManagedPolicy,
            kLargestInlinePolicies};
  return {kLargestManagedPolicy, kLargestInlinePolicies};
}

/// Whether the edit takes the policies past `limit`. Those that were already over it do not count:
/// either that limit does not apply to them, or IAM rejects them anyway.
bool outgrow(const Policies& before, const Policies& after, size_t limit) {
  const auto size_of = [](const Policies& policies, bool generous) {
    size_t size = 0;
    for (const Policy* policy : policies) size += policy_size(*policy->node, generous);
    return size;
  };
  const size_t size = size_of(after, true);
  return size > limit && size > size_of(before, true) && size_of(before, false) <= limit;
}

Policies inline_policies(const Role& role, const std::set<const Policy*>& all_inline) {
  Policies policies = role.layers.identity;
  std::erase_if(policies, [&](const Policy* policy) { return !all_inline.contains(policy); });
  return policies;
}

}  // namespace

std::string objection_to_meaning(const Analysis& before, const Model& after,
                                 const std::set<std::string>& gains) {
  const Model& old = before.model;
  if (after.picks != old.picks) return "other code picks its statements by position";
  if (after.diagnostics.size() > old.diagnostics.size() ||
      after.documents.size() != old.documents.size() || after.roles.size() != old.roles.size())
    return "the code that uses it would no longer work";
  for (size_t i = 0; i < old.documents.size(); ++i) {
    const Policy& was = old.documents[i]->policy;
    const Policy& now = after.documents[i]->policy;
    if (is_same_text(*was.node, *now.node)) continue;
    std::set<std::string_view> unknowns;
    add_unknowns(*now.node, unknowns);
    if (!std::ranges::includes(unknowns_known_to(was, before), unknowns))
      return "it would refer to a value that is not available in that policy";
    if (!now.faults.empty() || !only_gains(compare({&was}, {&now}), gains))
      return "it cannot be proved to change no other access";
  }
  return {};
}

std::string objection_to_size(const Model& before, const Model& after) {
  const auto objection = [](size_t limit) {
    return format_text("it could exceed IAM's limit of {} characters", limit);
  };
  std::set<const Policy*> all_inline;
  for (size_t i = 0; i < before.documents.size(); ++i) {
    const Document& was = *before.documents[i];
    const Document& now = *after.documents[i];
    if (was.use == Document::Use::Aws) continue;
    if (was.use == Document::Use::Inline) all_inline.insert({&was.policy, &now.policy});
    for (const size_t limit : size_limits_of(was)) {
      if (outgrow({&was.policy}, {&now.policy}, limit)) return objection(limit);
    }
  }
  for (size_t i = 0; i < before.roles.size(); ++i) {
    if (outgrow(inline_policies(before.roles[i], all_inline),
                inline_policies(after.roles[i], all_inline), kLargestInlinePolicies))
      return objection(kLargestInlinePolicies);
  }
  return {};
}

std::string objection_to_findings(std::span<const Finding> before, std::span<const Finding> after) {
  // A fix may split a finding or lower its severity, so count each action and severity separately.
  std::map<std::tuple<std::string_view, std::string_view, std::string_view, int>, int> added;
  const auto count = [&](const Finding& finding, int step) {
    static const std::vector<std::string> no_action = {""};
    for (const std::string& action : finding.actions.empty() ? no_action : finding.actions) {
      for (int level = 0; level <= static_cast<int>(finding.severity); ++level)
        added[{finding.rule->id, finding.primary.where.path.shown(), action, level}] += step;
    }
  };
  for (const Finding& finding : before) count(finding, -1);
  for (const Finding& finding : after) count(finding, 1);
  const auto* found = find_first(added, [](const auto& entry) { return entry.second > 0; });
  return found == nullptr
             ? ""
             : format_text("it would bring a new finding, {}", std::get<0>(found->first));
}

}  // namespace rolecall
