#include <array>
#include <map>
#include <set>
#include <utility>

#include "rules.h"

namespace rolecall {
namespace {

constexpr std::array kPolicyChecks = {check_grammar, check_actions, check_dead_grants, check_mixed};
constexpr std::array kRollChecks = {check_denials, check_missing_calls, check_undecided,
                                    check_reach, check_unneeded_writes};

constexpr size_t kMostMerged = 8;

const Statement* statement_at(const Estate& estate, Span span) {
  const auto end_of = [](const Statement& statement) { return statement.node->span.end; };
  for (const auto& document : estate.documents) {
    const Span whole = document->policy.node->span;
    if (whole.source != span.source || span.begin < whole.begin || span.begin >= whole.end)
      continue;
    const std::vector<Statement>& statements = document->policy.statements;
    const auto found = std::ranges::upper_bound(statements, span.begin, {}, end_of);
    if (found != statements.end() && found->node->span.begin <= span.begin) return &*found;
  }
  return nullptr;
}

void merge(Finding& into, Finding other) {
  if (other.severity > into.severity) std::swap(into, other);
  into.actions.insert(into.actions.end(), other.actions.begin(), other.actions.end());
  if (has(into.message, other.message)) return;
  if (into.related.size() >= kMostMerged) {
    if (!into.message.ends_with("; and more")) into.message += "; and more";
    return;
  }
  into.message += "; " + other.message;
  if (!has(into.help, other.help)) into.help += (into.help.empty() ? "" : "; ") + other.help;
  into.related.push_back(std::move(other.primary));
  for (const std::string& effect : other.effects) add_unique(into.effects, effect);
  for (const std::string& assumption : other.assumptions) into.assume(assumption);
  if (into.fixes.empty()) into.fixes = std::move(other.fixes);
}

/// Leaves out what reformatting, reordering or a new wording of ours would change.
std::string identity_of(const Finding& finding) {
  std::vector<std::string> subjects;
  subjects.reserve(finding.actions.size());
  for (const std::string& action : finding.actions) subjects.push_back(lower(action));
  std::ranges::sort(subjects);
  std::string quoted = finding.primary.where.marked;
  std::erase_if(quoted, [](char c) { return is_blank(c) || c == '"'; });
  if (quoted.starts_with('[') || quoted.starts_with('{')) quoted.resize(1);
  return subjects.empty() ? quoted : joined(subjects, " ");
}

}  // namespace

const Roll* Analysis::roll_of(const Policy& policy) const {
  return find_first(
      rolls, [&](const Roll& roll) { return contains(roll.role->layers.identity, &policy); });
}

Analysis analyse(const Estate& estate, const WorkloadOptions& options) {
  Analysis analysis{estate};
  for (const Role& role : estate.roles) {
    std::ranges::move(take_rolls(role, estate, options), std::back_inserter(analysis.rolls));
  }
  return analysis;
}

std::vector<Finding> run_checks(const Analysis& analysis) {
  Findings findings;
  for (const Roll& roll : analysis.rolls) {
    for (const auto check : kRollChecks) check(roll, analysis, findings);
  }
  for (const auto& document : analysis.estate.documents) {
    if (document->evidence) continue;
    for (const auto check : kPolicyChecks) check(*document, analysis, findings);
  }

  std::vector<Finding> merged;
  std::map<std::pair<const Statement*, const Rule*>, size_t> first;
  for (Finding& finding : findings.all()) {
    const Statement* statement = statement_at(analysis.estate, std::exchange(finding.span, {}));
    if (statement != nullptr) {
      finding.sid = say("{}", statement->sid);
      const auto [earlier, is_new] = first.try_emplace({statement, finding.rule}, merged.size());
      if (!is_new) {
        merge(merged[earlier->second], std::move(finding));
        continue;
      }
    }
    merged.push_back(std::move(finding));
  }
  for (Finding& finding : merged) {
    std::set<std::string> seen;
    std::erase_if(finding.actions,
                  [&](const std::string& action) { return !seen.insert(action).second; });
    finding.identity = identity_of(finding);
  }
  return merged;
}

Finding syntax_finding(const SyntaxError& error) {
  Finding finding("syntax-error", error.span, say("the policy does not parse: {}", error.what()));
  finding.advise("correct the text; nothing else in this file was checked");
  finding.span = {};
  return finding;
}

}  // namespace rolecall
