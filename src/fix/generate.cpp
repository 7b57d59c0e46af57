// Makes one grant for each call, with the narrowest resources and conditions that the workload's
// profile supports, then merges the grants into as few statements as it can.

#include "rolecall/fix/generate.h"

#include <set>

#include "rolecall/fix/policy_edit.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "rolecall/workload/template_variables.h"

namespace rolecall {
namespace {

/// Replaces stand-ins such as `<cluster>`, which mark values that no file gave, and any remaining
/// template variables with `*`.
std::string without_stand_ins(const std::string& text) {
  return with_stars(replace_all(replace_all(text, "<", "{"), ">", "}"));
}

/// How the source of an evaluated policy writes the name `cluster` in a condition key, such as
/// `${var.cluster_name}` in Terraform. A fix must reuse that spelling, since the variable may have
/// another value elsewhere. Empty if the spelling cannot be found.
std::string spelling_of(const std::string& cluster, const Policies& policies) {
  for (const Policy* policy : policies) {
    for (const Statement& statement : policy->statements) {
      for (const Condition& condition : statement.conditions) {
        const std::string_view key = condition.node->key;
        const std::string_view written = trim(condition.node->key_span().text());
        const size_t at = cluster.empty() ? std::string_view::npos : key.rfind(cluster);

        if (at == std::string_view::npos || at + cluster.size() != key.size()) continue;
        if (written.contains(display(key))) return cluster;
        const std::string head = "\"" + std::string(key.substr(0, at));
        if (written.starts_with(head) && written.ends_with('"'))
          return symbol(written.substr(head.size(), written.size() - head.size() - 1));
      }
    }
  }
  return {};
}

/// One field of the statement's resource ARNs, such as the region, if they all agree; else empty.
std::string shared_field(const Statement* statement, std::string_view Arn::* field) {
  std::set<std::string_view> values;
  if (statement == nullptr || statement->resources.negated) return {};
  for (const Operand& resource : statement->resources.items) {
    const auto arn = split_arn(resource.text);
    values.insert(arn && resource.variables.empty() ? (*arn).*field : "");
  }
  return std::string(values.size() == 1 ? *values.begin() : "");
}

void add_condition(EditableValue& statement, std::string_view qualifier, std::string_view key,
                   const std::vector<std::string>& values) {
  const bool loose = std::ranges::any_of(values, has_wildcard);
  statement["Condition"][std::string(qualifier) + (loose ? "StringLike" : "StringEquals")].set(
      key, EditableValue::strings(values));
}

std::string pattern_of(std::string_view text, const AwsLocation& location) {
  return without_stand_ins(fill_location(text, location));
}

/// Adds conditions on the values that the call is known to send (`Call::pins`), so that the grant
/// cannot be used for anything else.
void add_pins(EditableValue& statement, const Call& call, const WorkloadContext& workload) {
  for (const Value& entry :
       call.context == nullptr ? std::span<const Value>() : call.context->items()) {
    if (!contains(call.pins, entry.key)) continue;
    std::vector<std::string> values;
    for (const Value& value : entry.as_list())
      values.push_back(pattern_of(value.text, workload.location));
    add_condition(statement, "", entry.key, values);
  }
  if (!contains(call.pins, "aws:TagKeys")) return;
  std::vector<std::string> keys;
  for (const TagTemplate& tag : call.sends) {
    if (tag.releases.include(workload.version))
      add_unique(keys, pattern_of(tag.key, workload.location));
  }
  add_condition(statement, "ForAllValues:", "aws:TagKeys", keys);
}

/// Actions on resources under one set of conditions.
struct PlannedGrant {
  bool reads = false;
  std::vector<std::string> actions;
  std::vector<std::string> resources;
  EditableValue limits;
  std::string limits_text;
};

/// Merges grants that differ only in the member `varying`.
void join_grants(std::vector<PlannedGrant>& grants, std::vector<std::string> PlannedGrant::* same,
                 std::vector<std::string> PlannedGrant::* varying) {
  std::vector<PlannedGrant> joined;
  for (PlannedGrant& grant : grants) {
    PlannedGrant* twin = find_first(joined, [&](const PlannedGrant& other) {
      return other.reads == grant.reads && other.limits_text == grant.limits_text &&
             other.*same == grant.*same;
    });
    if (twin == nullptr) {
      joined.push_back(std::move(grant));
      continue;
    }
    for (const std::string& item : grant.*varying) add_unique(twin->*varying, item);
    std::ranges::sort(twin->*varying);
  }
  grants = std::move(joined);
}

/// Adds the tag conditions that confine `result`'s call to its cluster. An optional tag is required
/// only if the user has enabled `kClusterTagFeature`.
void add_fence(EditableValue& statement, const CallResult& result,
               const WorkloadContext& workload) {
  const ResourceTemplate* shape = result.target.shape;
  if (shape == nullptr) return;
  for (const TagTemplate& tag : shape->tags) {
    const bool is_set = !tag.optional || contains(workload.features, kClusterTagFeature);
    if (!tag.fence || !is_set || !tag.releases.include(workload.version)) continue;
    const std::string key = (shape->created ? "aws:RequestTag/" : "aws:ResourceTag/") +
                            with_stand_ins(fill_location(tag.key, workload.location));
    add_condition(statement, "", key, {pattern_of(tag.value, workload.location)});
  }
}

}  // namespace

std::vector<std::string> narrowest_resources(const CallResult& result, const Simulation& simulation,
                                             const Statement* beside) {
  const WorkloadContext& workload = simulation.workload;
  const Target& target = result.target;
  if (target.shape == nullptr && target.open_arn.empty()) return {"*"};

  // In infrastructure code, a region or account that came from a variable must not be hard-coded.
  const Policies& policies = simulation.role->layers.identity;
  const bool evaluated = std::ranges::any_of(policies, [](const Policy* policy) {
    return policy->evaluated && is_editable(*policy->node);
  });
  AwsLocation location =
      evaluated ? AwsLocation{.cluster = workload.stated.cluster} : workload.stated;
  if (evaluated) beside = nullptr;
  location.fill_from({shared_field(beside, &Arn::partition), shared_field(beside, &Arn::region),
                      shared_field(beside, &Arn::account)});
  // `aws` is only an assumed default, so write the partition out only if it is another one, or if
  // the policy is new and needs some partition.
  if (policies.empty() || (workload.location.partition != "aws" && !evaluated))
    location.fill_from({workload.location.partition});
  std::vector<std::string> clusters = clusters_named(policies, simulation.profile());
  if (!location.cluster.empty() || !contains(clusters, workload.location.cluster))
    clusters = {workload.location.cluster};

  std::vector<std::string> patterns;
  for (const std::string& cluster : clusters) {
    location.cluster = evaluated ? spelling_of(cluster, policies) : cluster;
    // A resource that the input describes has its real name, which may not fit the profile's
    // pattern.
    if (target.shape == nullptr ||
        (target.described() && !evaluated && !target.shape->name.empty() &&
         std::ranges::none_of(target.shape->tags, &TagTemplate::fence))) {
      add_unique(patterns, pattern_of(target.open_arn, location));
    } else {
      add_unique(patterns, without_stand_ins(arn_pattern(*target.shape, location)));
    }
  }
  return patterns;
}

std::vector<EditableValue> least_statements(const std::vector<const CallResult*>& results,
                                            const Simulation& simulation) {
  std::vector<PlannedGrant> grants;
  for (const CallResult* result : results) {
    const Call& call = *result->call;
    PlannedGrant grant{call.known != nullptr && call.known->is_read(),
                       {std::string(call.action)},
                       narrowest_resources(*result, simulation)};
    // Many reads carry no tag keys, so a tag would block them.
    if (!grant.reads) add_fence(grant.limits, *result, simulation.workload);
    add_pins(grant.limits, call, simulation.workload);
    grant.limits_text = to_json(grant.limits);
    grants.push_back(std::move(grant));
  }
  const std::vector<PlannedGrant> all = grants;
  std::erase_if(grants, [&](const PlannedGrant& grant) {
    const auto subsumes = [&](const PlannedGrant& other) {
      return other.limits.items.empty() && other.actions == grant.actions &&
             other.resources == grant.resources;
    };
    return !grant.limits.items.empty() && std::ranges::any_of(all, subsumes);
  });
  join_grants(grants, &PlannedGrant::actions, &PlannedGrant::resources);
  join_grants(grants, &PlannedGrant::resources, &PlannedGrant::actions);
  std::ranges::stable_partition(grants, &PlannedGrant::reads);

  std::vector<EditableValue> statements;
  for (PlannedGrant& grant : grants) {
    EditableValue& statement = statements.emplace_back();
    statement.set("Effect", EditableValue::string("Allow"));
    statement.set("Action", EditableValue::strings(grant.actions));
    statement.set("Resource", EditableValue::strings(grant.resources));
    std::ranges::move(grant.limits.items, std::back_inserter(statement.items));
  }
  return statements;
}

EditableValue least_policy(const std::vector<Simulation>& simulations) {
  std::set<std::string> sids;
  std::vector<EditableValue> statements;
  for (const Simulation& simulation : simulations) {
    std::vector<const CallResult*> needed;
    for (const CallResult& result : simulation.results) {
      if (result.need != Need::OptIn) needed.push_back(&result);
    }
    for (EditableValue& statement : least_statements(needed, simulation)) {
      const EditableValue& actions = statement["Action"];
      const std::string_view first =
          after(actions.items.empty() ? actions.text : actions.items[0].text, ":");
      EditableValue sid = EditableValue::string(
          unique_sid(std::string(first) + (actions.items.empty() ? "" : "AndOthers"), sids));
      sid.key = "Sid";
      statement.items.insert(statement.items.begin(), std::move(sid));
      statements.push_back(std::move(statement));
    }
  }
  EditableValue policy;
  policy.set("Version", EditableValue::string("2012-10-17"));
  policy.set("Statement", EditableValue::list(std::move(statements)));
  return policy;
}

}  // namespace rolecall
