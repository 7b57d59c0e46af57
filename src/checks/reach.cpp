// Reports statements that let a workload act on another cluster's resources
// (reaches-other-cluster).

#include "fixes.h"
#include "rolecall/workload/template_variables.h"
#include "rules.h"

namespace rolecall {
namespace {

/// Finds a statement that limits `call` to this cluster, to no effect because a wider one allows
/// it.
const Statement* voided_statement(const Call& call, const Simulation& simulation) {
  for (const Policy* policy : simulation.role->layers.identity) {
    for (const Statement& statement : policy->statements) {
      const auto wide = [&](const CallResult& other) {
        return other.decision.statement == &statement;
      };
      const auto on_tag = [](const Condition& condition) {
        const auto tag = as_tag_key(condition.key);
        return tag && tag->of == TagKey::Of::Resource;
      };
      const bool limited =
          std::ranges::any_of(statement.conditions, on_tag) || !statement.on_every_resource();
      if (statement.allows && call.known != nullptr && statement.covers(*call.known) && limited &&
          std::ranges::none_of(simulation.cross_cluster, wide)) {
        return &statement;
      }
    }
  }
  return nullptr;
}

std::string advice(const CallResult& result, const WorkloadContext& workload) {
  const TagTemplate* fence = find_first(result.target.shape->tags, [&](const TagTemplate& tag) {
    return tag.fence && tag.releases.include(workload.version) &&
           std::string(tag.key).append(tag.value).contains("{cluster}");
  });
  if (fence == nullptr) return "limit the statement to this cluster's resources";
  const auto shown = [&](std::string_view text) {
    return with_stand_ins(fill_location(text, workload.location));
  };
  return format_text(R"(require the cluster's tag: "StringEquals": {{"aws:ResourceTag/{}": "{}"}})",
                     shown(fence->key), shown(fence->value));
}

/// The advice to require the cluster's tag. If the statement also allows other calls, whose
/// resources may lack the tag, it advises moving `actions` to a statement of their own first.
std::string advice_apart(const std::vector<std::string>& actions, const CallResult& result,
                         const Simulation& simulation) {
  const Statement* statement = result.decision.statement;
  const bool shared = std::ranges::any_of(simulation.results, [&](const CallResult& other) {
    return other.decision.statement == statement && !contains(actions, other.call->action);
  });
  return (shared ? format_text("give {} a statement of {} own, and there ",
                               actions.size() == 1 ? "it" : "them",
                               actions.size() == 1 ? "its" : "their")
                 : "") +
         advice(result, simulation.workload);
}

std::string victim_of(const std::vector<const CallResult*>& group) {
  const Target& first = group[0]->target;
  if (first.described()) return first.description() + ", which is not this cluster's";
  std::vector<std::string_view> nouns;
  for (const CallResult* result : group) add_unique(nouns, result->target.shape->noun);
  return "another cluster's " + join_words(nouns, "or");
}

void report_reach(const std::vector<const CallResult*>& group, const Simulation& simulation,
                  const Analysis& analysis, Findings& findings) {
  const CallResult& first = *group[0];
  const Statement& statement = *first.decision.statement;
  std::vector<std::string> actions;
  Severity severity = Severity::Note;
  for (const CallResult* result : group) {
    add_unique(actions, result->call->action);
    severity = std::max(severity, result->call->confined.value_or(Severity::Note));
  }
  Finding& finding = findings.add("reaches-other-cluster", statement.span_for(first.call->known),
                                  format_text("{} may call {} on {}", simulation.profile().title,
                                              join_words(actions), victim_of(group)));
  finding.at(severity)
      .advise(advice_apart(actions, first, simulation))
      .also(first.target.resource.span, "described here");
  finding.actions = std::move(actions);
  offer_fence(finding, group, simulation, analysis);

  const Condition* on_tag = find_first(
      statement.conditions, [](const Condition& c) { return as_tag_key(c.key).has_value(); });
  if (const Statement* voided = voided_statement(*first.call, simulation)) {
    finding.message += ": this statement allows what a narrower one is meant to limit";
    finding
        .also(voided->span_for(first.call->known),
              "limited here, but the wider statement still allows it")
        .advise("take the writes out of this statement");
  } else if (on_tag != nullptr) {
    finding.message +=
        format_text(": the condition on {} does not tell clusters apart", on_tag->key);
    finding.also(on_tag->node->key_span(), "another cluster passes this too");
  } else if (!statement.on_every_resource()) {
    finding.message +=
        format_text(": {} does not tell clusters apart", statement.resources.items[0].node->text);
    finding.also(statement.resources.items[0].node->span, "another cluster's names match too");
  } else {
    finding.label("on every resource, with no tag condition");
  }
  if (const std::string& builtin = analysis.document_of(*first.decision.policy).name;
      !builtin.empty())
    finding.advise(format_text(
        "replace {} with a policy of your own; rolecall generate --workload {} prints one", builtin,
        simulation.profile().argument));
}

}  // namespace

void check_reach(const Simulation& simulation, const Analysis& analysis, Findings& findings) {
  std::vector<std::vector<const CallResult*>> groups;
  for (const CallResult& result : simulation.cross_cluster) {
    auto* group = find_first(groups, [&](const auto& other) {
      return other[0]->decision.statement == result.decision.statement;
    });
    (group != nullptr ? *group : groups.emplace_back()).push_back(&result);
  }
  for (const auto& group : groups) report_reach(group, simulation, analysis, findings);
}

}  // namespace rolecall
