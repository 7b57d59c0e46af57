// Builds each fix as an edit to a policy's text, and works out whether it is safe to apply and to
// show in a report.

#include "fixes.h"

#include "rolecall/fix/generate.h"
#include "rolecall/fix/split.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// The cap on fixes for one policy in one pass, as each takes time in proportion to the policy's
/// size. `--fix` makes further passes for the rest.
constexpr size_t kMostFixes = 100;

bool can_edit(const Policy& policy) { return policy.faults.empty() && is_editable(*policy.node); }

/// How much text from outside the policy, which may be secret, showing the edit would reveal.
Fix::Exposure exposure_of(Span edit, Span policy) {
  const Source& source = *edit.source;
  const std::string_view text = source.text();
  // An edit that realigns comments can extend to the lines around the policy.
  const bool strays =
      edit.begin < with_own_lines(policy).begin ||
      (edit.end > policy.end && source.span(policy.end, edit.end - 1).text().contains('\n'));
  if (strays || !source.secrets_in(policy).empty()) return Fix::Exposure::Secret;
  const auto starts_line = [&](size_t at) { return at <= source.start() || text[at - 1] == '\n'; };
  if (!starts_line(edit.begin) || (edit.end < text.size() && !starts_line(edit.end)))
    return Fix::Exposure::SameLines;
  return trim(text.substr(source.start())) == policy.text() ? Fix::Exposure::None
                                                            : Fix::Exposure::OtherLines;
}

bool wants_fix(const Finding& finding, const Policy& policy, const Analysis& analysis) {
  return analysis.with_fixes && !analysis.document_of(policy).generated &&
         finding.severity > Severity::Note && can_edit(policy) &&
         ++analysis.fixes_made[&policy] <= kMostFixes;
}

void offer(Finding& finding, const Policy& policy, const PolicyEdit& policy_edit, Fix fix) {
  std::optional<Edit> edit = edit_for(policy_edit.document());
  if (!edit) return;
  const Span span = policy.node->span.source->span(edit->begin, edit->end);
  fix.where = locate(span);
  fix.replaced = span.text();
  if (const std::string_view harm = fix.safe ? side_effect_of(*edit, *policy.node) : "";
      !harm.empty())
    fix.needs_decision(harm);
  fix.edit = std::move(*edit);
  fix.exposure = exposure_of(span, policy.node->span);
  finding.fixes.push_back(std::move(fix));
}

void offer_parts(Finding& finding, const Policy& policy, const Statement& statement,
                 const std::vector<UnblockedRead>& freed) {
  PolicyEdit policy_edit(policy);
  std::vector<EditableValue> edited_values;
  for (Part& part : parts_of(statement, freed, policy_edit))
    edited_values.push_back(std::move(part.statement));
  policy_edit.replace(statement, std::move(edited_values));
  Fix fix{.safe = std::ranges::all_of(freed, &UnblockedRead::metadata)};
  for (const UnblockedRead& unblocked : freed) fix.gains.emplace_back(unblocked.action->name());
  fix.title = freed.empty() ? "give the reads a statement of their own"
                            : format_text("grant {} apart from the writes", join_words(fix.gains));
  offer(finding, policy, policy_edit, std::move(fix));
}

bool only_reads(const Policy& policy) {
  return std::ranges::all_of(policy.statements, [](const Statement& statement) {
    const auto writes = [](const ActionPattern& pattern) { return access_of(pattern).writes; };
    return !statement.allows || std::ranges::none_of(statement.actions.items, writes);
  });
}

/// For a generated policy, which is not edited: shows the corrected statements in the finding.
void show_correction(Finding& finding, const Policy& policy, const Statement& statement,
                     const Analysis& analysis) {
  const std::vector<UnblockedRead> freed =
      unblocked_reads_of(statement, analysis.simulations_with(policy));
  if (freed.empty()) return;
  PolicyEdit policy_edit(policy);
  std::vector<EditableValue> edited_values;
  for (Part& part : parts_of(statement, freed, policy_edit))
    edited_values.push_back(std::move(part.statement));
  finding.correction = to_json(EditableValue::list(std::move(edited_values)));
}

}  // namespace

std::string fix_command(const Policy& policy, std::string_view option) {
  return can_edit(policy) ? format_text("rolecall check {}", option) : "rolecall split";
}

void offer_split(Finding& finding, const Policy& policy, const Statement& statement,
                 const Analysis& analysis) {
  if (analysis.document_of(policy).generated && finding.rule->category == "breaks")
    show_correction(finding, policy, statement, analysis);
  if (!wants_fix(finding, policy, analysis)) return;
  const std::vector<UnblockedRead> all =
      unblocked_reads_of(statement, analysis.simulations_with(policy));
  std::vector<UnblockedRead> safe = all;
  std::erase_if(safe, [](const UnblockedRead& unblocked) { return !unblocked.metadata; });
  const auto helps = [&](const UnblockedRead& unblocked) {
    return contains(finding.actions, unblocked.action->name());
  };
  const bool is_denial = finding.rule->category == "breaks";
  if (!is_denial || std::ranges::any_of(safe, helps)) offer_parts(finding, policy, statement, safe);
  if (is_denial && safe.size() < all.size() && std::ranges::any_of(all, helps))
    offer_parts(finding, policy, statement, all);
}

void offer_grants(Finding& finding, const std::vector<const CallResult*>& missing,
                  const Policy& home, const Simulation& simulation, const Analysis& analysis) {
  for (const bool safe : {true, false}) {
    std::vector<const CallResult*> results = missing;
    std::erase_if(results,
                  [&](const CallResult* result) { return result->call->metadata != safe; });
    if (results.empty()) continue;
    // If a role grouped from loose files has a read-only policy and one with writes, add metadata
    // reads to the first and other calls to the second.
    const auto* half = find_first(simulation.role->layers.identity, [&](const Policy* policy) {
      return !simulation.role->span && can_edit(*policy) && only_reads(*policy) == safe;
    });
    const Policy& policy = half != nullptr ? **half : home;
    if (!wants_fix(finding, policy, analysis)) continue;
    PolicyEdit policy_edit(policy);
    for (EditableValue& statement : least_statements(results, simulation))
      policy_edit.add(std::move(statement));
    Fix fix{.safe = safe};
    for (const CallResult* result : results) add_unique(fix.gains, result->call->action);
    fix.title = format_text("grant {}", join_words(fix.gains));
    offer(finding, policy, policy_edit, std::move(fix));
  }
}

void offer_fence(Finding& finding, const std::vector<const CallResult*>& cross_cluster,
                 const Simulation& simulation, const Analysis& analysis) {
  const Policy& policy = *cross_cluster[0]->decision.policy;
  const Statement& statement = *cross_cluster[0]->decision.statement;
  if (statement.actions.negated || !wants_fix(finding, policy, analysis)) return;
  std::vector<const CallResult*> own;
  for (const CallResult& result : simulation.results) {
    if (contains(finding.actions, result.call->action) && result.decision.statement == &statement)
      own.push_back(&result);
  }
  const auto is_other = [&](const ActionPattern& pattern) {
    return !contains_ignoring_case(finding.actions, pattern.text);
  };
  // Offer no fix if a wildcard grants one of the calls, as it would still grant it afterwards.
  const auto by_name = [&](const CallResult* result) {
    const catalog::Action* action = result->call->known;
    const ActionPattern* pattern = action == nullptr ? nullptr : statement.pattern_for(*action);
    return pattern != nullptr && pattern->exact;
  };
  if (!std::ranges::all_of(cross_cluster, by_name)) return;

  std::vector<EditableValue> parts;
  if (EditableValue rest = EditableValue::of(*statement.node);
      keep_actions(rest, statement, is_other))
    parts.push_back(std::move(rest));
  for (EditableValue& fenced : least_statements(own, simulation)) {
    for (const Condition& condition : statement.conditions) {
      if (is_caller_key(condition.key))
        fenced["Condition"][condition.block->key].set(condition.node->key,
                                                      EditableValue::of(*condition.node));
    }
    parts.push_back(std::move(fenced));
  }
  PolicyEdit policy_edit(policy);
  policy_edit.replace(statement, std::move(parts));
  offer(finding, policy, policy_edit,
        {.title = format_text("limit {} to the cluster", join_words(finding.actions))});
}

void offer_actions(Finding& finding, const Policy& policy, const Statement& statement,
                   const std::vector<const ActionPattern*>& patterns,
                   const std::vector<std::string>& names, const Analysis& analysis) {
  if (statement.actions.negated || !wants_fix(finding, policy, analysis)) return;
  EditableValue edited = EditableValue::of(*statement.node);
  const bool any_left = keep_actions(edited, statement, [&](const ActionPattern& pattern) {
    return !contains(patterns, &pattern);
  });
  if (!any_left) edited.set("Action", EditableValue::strings(names));
  for (const std::string& name : any_left ? names : std::vector<std::string>())
    edited["Action"].items.push_back(EditableValue::string(name));

  std::vector<std::string_view> old;
  old.reserve(patterns.size());
  for (const ActionPattern* pattern : patterns) old.push_back(pattern->text);
  PolicyEdit policy_edit(policy);
  policy_edit.replace(
      statement, any_left || !names.empty() ? std::vector{edited} : std::vector<EditableValue>());
  offer(finding, policy, policy_edit,
        {.title = names.empty()
                      ? format_text("remove {}", join_words(old))
                      : format_text("replace {} with {}", join_words(old), join_words(names))});
}

}  // namespace rolecall
