// Reports grants that can never apply, because the action never carries the condition key or never
// acts on the Resource. The IAM catalog is incomplete, so each test stays silent when in doubt.
// Calls that a workload makes are checked by its simulation instead (see denials.cpp).

#include <functional>

#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

using catalog::Action;

/// Whether `pattern` covers at least one action, and every action that it covers passes `test`.
template <typename Test>
bool holds_for_all(const ActionPattern& pattern, const Test& test) {
  bool any = false;
  for (const Action& action : pattern.candidates) {
    if (!pattern.covers(action)) continue;
    if (!test(action)) return false;
    any = true;
  }
  return any;
}

/// Whether the catalog can be trusted to say which actions carry `key`.
bool catalog_covers_key(std::string_view key) {
  if (as_tag_key(key) && istarts_with(key, "aws:")) return true;
  if (iequals(key, "aws:TagKeys")) return true;
  if (catalog::find_key(key) == nullptr) return false;
  return std::ranges::any_of(catalog::actions_of(before(key, ":")),
                             [&](const Action& action) { return catalog::carries(action, key); });
}

bool lacks_key(const Action& action, std::string_view key) {
  if (catalog::carries(action, key)) return false;
  // For a Create action, AWS may present the new resource's tags as resource tags.
  const auto tag = as_tag_key(key);
  return !tag || tag->of != TagKey::Of::Resource || !action.name().contains(":Create");
}

/// Whether the action works only with Resource "*". The catalog lists no resource type for many
/// actions that do accept an ARN, so only these two families are trusted.
bool takes_only_star(const Action& action) {
  return action.resources().empty() && (action.name().starts_with("ec2:Describe") ||
                                        action.name().starts_with("autoscaling:Describe"));
}

bool misses_resource(const Action& action, const Statement& statement) {
  if (takes_only_star(action)) {
    return resource_matches(statement, "*", {}) == Truth::No;
  }
  const auto fits = [&](const Operand& resource) { return may_act_on(action, resource.text); };
  // S3 marks no type as required where an access point may stand in for the bucket or object.
  const bool needs_one = std::ranges::any_of(action.resources(), &catalog::ResourceUse::required) ||
                         (action.service() == "s3" && action.resources().size() > 1);
  return needs_one && std::ranges::none_of(statement.resources.items, fits);
}

class DeadGrants {
 public:
  DeadGrants(const Policy& policy, const Analysis& analysis, Findings& findings)
      : policy_(policy), analysis_(analysis), findings_(findings) {}

  void check(const Statement& statement) {
    for (const Condition& condition : statement.conditions) {
      if (holds_when_absent(condition) || has_symbol(before(condition.key, "/")) ||
          is_caller_key(condition.key))
        continue;
      const auto dead = dead_in(
          statement, [&](const Action& action) { return lacks_key(action, condition.key); });
      if (dead.empty() || !catalog_covers_key(condition.key)) continue;
      if (!statement.allows) {
        report_idle_deny(statement, dead, condition);
        continue;
      }
      report("condition-never-passes", dead,
             format_text("requests never carry the key {}", condition.key))
          .also(condition.node->key_span(), "so this is always false")
          .advise("move them to a statement without this condition, or remove them");
    }
    if (!statement.allows || statement.on_every_resource() || statement.resources.negated) return;
    const auto dead = dead_in(
        statement, [&](const Action& action) { return misses_resource(action, statement); });
    if (dead.empty()) return;
    const Action& first =
        *find_first(dead[0]->candidates, [&](const Action& a) { return dead[0]->covers(a); });
    const auto* use = find_first(first.resources(), std::mem_fn(&catalog::ResourceUse::required));
    if (use == nullptr && !first.resources().empty()) use = &first.resources().back();
    report("resource-never-matches", dead,
           format_text("{} is not a resource that it acts on",
                       statement.resources.items[0].node->text))
        .also(statement.resources.items[0].node->span, "cannot match")
        .advise(format_text("{} needs a Resource like \"{}\"", first.name(),
                            use == nullptr ? "*" : use->type().arns()[0].view()));
  }

 private:
  using Patterns = std::vector<const ActionPattern*>;

  bool is_simulated(const Action& action) const {
    return std::ranges::any_of(
        analysis_.simulations_with(policy_), [&](const Simulation* simulation) {
          return std::ranges::any_of(simulation->results, [&](const CallResult& result) {
            return result.call->known == &action;
          });
        });
  }

  bool is_granted_elsewhere(const Action& action, const Statement& here) const {
    const auto works = [&](const Statement& other) {
      const auto dead = [&](const Condition& c) {
        return !holds_when_absent(c) && !is_caller_key(c.key) && lacks_key(action, c.key);
      };
      return &other != &here && other.allows && other.covers(action) &&
             std::ranges::none_of(other.conditions, dead) &&
             (other.on_every_resource() || !misses_resource(action, other));
    };
    // Far-off statements are left out, so that a huge policy does not take quadratic time.
    constexpr size_t kReach = 256;
    const auto index = static_cast<size_t>(&here - policy_.statements.data());
    const auto rest = std::span(policy_.statements).subspan(index - std::min(index, kReach));
    return std::ranges::any_of(rest.first(std::min(rest.size(), 2 * kReach)), works);
  }

  template <typename Test>
  Patterns dead_in(const Statement& statement, const Test& is_dead) const {
    Patterns dead;
    for (const ActionPattern& pattern : statement.actions.items) {
      if (holds_for_all(pattern, [&](const Action& action) {
            return is_dead(action) &&
                   (!statement.allows ||
                    (!is_simulated(action) && !is_granted_elsewhere(action, statement)));
          })) {
        dead.push_back(&pattern);
      }
    }
    return dead;
  }

  void report_idle_deny(const Statement& statement, const Patterns& dead,
                        const Condition& condition) {
    std::vector<std::string> names;
    for (const ActionPattern* pattern : dead) {
      if (catalog::is_core_service(before(pattern->text, ":"))) names.emplace_back(pattern->text);
    }
    if (names.empty()) return;
    findings_
        .add("deny-never-applies", dead[0]->node->span,
             format_text("the Deny of {} has no effect: requests never carry the key {}",
                         join_words(names), condition.key))
        .at(dead.size() == statement.actions.items.size() ? Severity::Warning : Severity::Note)
        .also(condition.node->key_span(), "so this is always false")
        .advise("deny them without this condition, or test a key that they carry")
        .actions = std::move(names);
  }

  Finding& report(std::string_view rule, const Patterns& dead, const std::string& reason) {
    std::vector<std::string> names;
    bool core = false;
    bool idle = true;  // all are usual grants of the workload that this release never calls
    const Simulation* simulation = analysis_.simulation_of(policy_);
    for (const ActionPattern* pattern : dead) {
      names.emplace_back(pattern->text);
      core = core || catalog::is_core_service(before(pattern->text, ":"));
      idle = idle && simulation != nullptr && pattern->exact &&
             simulation->profile().knows(pattern->candidates[0]);
    }
    Finding& finding =
        findings_.add(rule, dead[0]->node->span,
                      format_text("the grant of {} {} no effect: {}", join_words(names),
                                  core ? "has" : "seems to have", reason));
    finding.actions = std::move(names);
    if (!core) finding.assume("AWS's catalog is complete for this service");
    if (idle)
      finding.message +=
          format_text("; {} does not call it in this release", simulation->profile().title);
    return finding.at(core && !idle ? Severity::Warning : Severity::Note);
  }

  const Policy& policy_;
  const Analysis& analysis_;
  Findings& findings_;
};

}  // namespace

void check_dead_grants(const Document& document, const Analysis& analysis, Findings& findings) {
  if (document.policy.kind == Policy::Kind::Trust) return;
  DeadGrants rule(document.policy, analysis, findings);
  for (const Statement& statement : document.policy.statements) {
    if (!statement.actions.negated) rule.check(statement);
  }
}

}  // namespace rolecall
