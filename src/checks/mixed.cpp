// Reports statements that mix reads and writes. The finding is only a note unless the mix harms a
// workload, as when reads fall under a tag condition that is meant for the writes.

#include "fixes.h"
#include "rules.h"

namespace rolecall {
namespace {

bool mixes(const Statement& statement) {
  if (!statement.allows || statement.actions.negated) return false;
  AccessMix seen;
  return std::ranges::any_of(statement.actions.items, [&](const ActionPattern& pattern) {
    const AccessMix mix = access_of(pattern);
    // A wildcard that covers both reads and writes cannot be split, so it counts as a write.
    seen = {seen.reads || (mix.reads && !mix.writes), seen.writes || mix.writes};
    return seen.reads && seen.writes;
  });
}

/// Why the mix does harm in a workload's policy, or nothing.
std::string_view side_effect_of(const Statement& statement, const Policy& policy,
                                const Analysis& analysis) {
  for (const Simulation* each : analysis.simulations_with(policy)) {
    const Simulation& simulation = *each;
    const auto on_tag = [](const Condition& condition) {
      return as_tag_key(condition.key).has_value();
    };
    if (std::ranges::any_of(statement.conditions, on_tag)) return "under one tag condition";
    const auto blocked = [&](const CallResult& result) {
      return result.diagnosis.statement == &statement &&
             result.diagnosis.cause == Diagnosis::Cause::ResourceMismatch &&
             result.call->known != nullptr && result.call->known->is_read();
    };
    if (std::ranges::any_of(simulation.results, blocked))
      return "on resources that suit only the writes";
    const auto wide = [&](const CallResult& result) {
      return result.decision.statement == &statement && result.call->confined > Severity::Note;
    };
    if (std::ranges::any_of(simulation.cross_cluster, wide))
      return "so the writes cannot be scoped without breaking the reads";
  }
  return {};
}

Finding& report_harmful(const Policy& policy, const Statement& statement, std::string_view harm,
                        const Profile& profile, Findings& findings) {
  std::vector<std::string> reads;
  std::vector<std::string> writes;
  for (const ActionPattern& pattern : statement.actions.items) {
    const size_t count = reads.size() + writes.size();
    for (const catalog::Action* action : profile.actions) {
      if (pattern.covers(*action))
        (action->is_read() ? reads : writes).emplace_back(action->name());
    }
    const AccessMix mix = access_of(pattern);
    if (count == reads.size() + writes.size() && (mix.reads || mix.writes)) {
      (mix.writes ? writes : reads).emplace_back(pattern.text);
    }
  }
  Finding& finding = findings.add("mixed-read-write", statement.actions.node->key_span(),
                                  format_text("this statement mixes reads and writes{}{}",
                                              harm.starts_with("so") ? ", " : " ", harm));
  finding.advise(format_text("give the reads ({}) a statement apart from the writes ({}): {}",
                             join_words(reads, "and", 4), join_words(writes, "and", 4),
                             fix_command(policy)));
  finding.actions = std::move(reads);
  finding.actions.insert(finding.actions.end(), writes.begin(), writes.end());
  return finding;
}

}  // namespace

void check_mixed(const Document& document, const Analysis& analysis, Findings& findings) {
  const Policy& policy = document.policy;
  if (policy.kind != Policy::Kind::Identity) return;
  const Simulation* simulation = analysis.simulation_of(policy);
  std::vector<const Statement*> harmless;
  for (const Statement& statement : policy.statements) {
    if (!mixes(statement)) continue;
    const std::string_view harm =
        simulation == nullptr ? "" : side_effect_of(statement, policy, analysis);
    if (harm.empty()) {
      harmless.push_back(&statement);
    } else {
      offer_split(report_harmful(policy, statement, harm, simulation->profile(), findings), policy,
                  statement, analysis);
    }
  }
  if (harmless.empty()) return;
  findings
      .add("mixed-read-write", harmless[0]->actions.node->key_span(),
           format_text("{} reads and writes",
                       pluralise(harmless.size(), "statement mixes", "statements mix")))
      .at(Severity::Note)
      .advise("writes are easier to limit on their own; rolecall split separates them");
}

}  // namespace rolecall
