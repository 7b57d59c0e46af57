// Reports a tag condition that protects nothing, because the role can put that tag on any resource
// (tag-condition-defeated).

#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "synthetic_request.h"

namespace rolecall {
namespace {

/// The tags that a resource must have for the statement to apply. Empty if one of them is an `aws:`
/// tag, which the role cannot set.
std::vector<Tag> demanded_tags(const Statement& statement) {
  std::vector<Tag> tags;
  for (const Condition& condition : statement.conditions) {
    const auto tag = as_tag_key(condition.key);
    if (!tag || tag->of != TagKey::Of::Resource || holds_when_absent(condition) ||
        condition.values.empty())
      continue;
    if (istarts_with(tag->key, "aws:")) return {};  // only AWS can set it
    tags.push_back({std::string(tag->key), instance_of(condition.values[0].text, "x")});
  }
  return tags;
}

void try_retagging(const CallResult& guarded, const Simulation& simulation,
                   const Analysis& analysis, Findings& findings) {
  static const Value no_creation = [] {
    static const Value entry{.kind = Value::Kind::Null, .key = "ec2:CreateAction"};
    return Value{.kind = Value::Kind::Object, .first_item = &entry, .item_count = 1};
  }();
  const auto arn = split_arn(guarded.request.resource);
  const std::vector<Tag> tags = demanded_tags(*guarded.decision.statement);
  if (!arn || tags.empty() || (arn->service != "ec2" && arn->service != "autoscaling")) return;
  const SyntheticRequest synthetic{
      .action = catalog::find_action(arn->service == "ec2" ? "ec2:CreateTags"
                                                           : "autoscaling:CreateOrUpdateTags"),
      .service = arn->service,
      .resource = std::string(before(arn->resource, "/")) + "/<another>",
      .sent_tags = tags,
      .context = &no_creation};
  for (const Policy* policy : simulation.role->layers.identity) {
    for (const Statement& statement : policy->statements) {
      if (!lets_synthetic_through(statement, synthetic, simulation.role->layers)) continue;
      findings
          .add("tag-condition-defeated", statement.span_for(synthetic.action),
               format_text(
                   "{} may call {} on any {}{}, and so pass the condition on {} that guards {}",
                   simulation.profile().title, synthetic.action->name(), guarded.target.shape->noun,
                   origin_of(*policy, analysis), tags[0].key, guarded.call->action))
          .at(origin_of(*policy, analysis).empty() ? Severity::Warning : Severity::Note)
          .about(synthetic.action->name())
          .also(guarded.decision.statement->span_for(guarded.call->known), "guarded by that tag")
          .advise(
              "let it tag only what already has the tag, or what it is creating "
              "(ec2:CreateAction), or limit aws:TagKeys");
    }
  }
}

}  // namespace

void check_retagging(const Simulation& simulation, const Analysis& analysis, Findings& findings) {
  std::vector<const ResourceTemplate*> tried;
  for (const CallResult& result : simulation.results) {
    const ResourceTemplate* shape = result.target.shape;
    if (!result.call->confined || result.decision.verdict != Verdict::Allow || shape == nullptr ||
        contains(tried, shape))
      continue;
    // Skip calls that reach other clusters anyway, as the built-in policies of some workloads
    // allow.
    const auto open = [&](const CallResult& cross_call) { return cross_call.call == result.call; };
    if (demanded_tags(*result.decision.statement).empty() ||
        (result.call->confined == Severity::Note && simulation.profile().on_node_role_by_default) ||
        (result.call->confined > Severity::Note &&
         std::ranges::any_of(simulation.cross_cluster, open)))
      continue;
    tried.push_back(shape);
    try_retagging(result, simulation, analysis, findings);
  }
}

}  // namespace rolecall
