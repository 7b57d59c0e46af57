#include <array>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "rolecall/text/arn.h"
#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

constexpr std::array kPolicyChecks = {check_grammar,      check_actions,    check_document,
                                      check_arns,         check_principals, check_entrances,
                                      check_dead_grants,  check_conditions, check_policy_dangers,
                                      check_broad_access, check_mixed};
constexpr std::array kRoleChecks = {check_role_trust, check_role_dangers, check_node_role,
                                    check_inline_size};
constexpr std::array kRollChecks = {check_denials,  check_missing_calls,   check_undecided,
                                    check_reach,    check_unneeded_writes, check_retagging,
                                    check_forbidden};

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

std::vector<const Roll*> Analysis::rolls_of(const Role& role) const {
  std::vector<const Roll*> found;
  for (const Roll& roll : std::ranges::equal_range(rolls, &role, {}, &Roll::role))
    found.push_back(&roll);
  return found;
}

bool Findings::points_at(Span span) const {
  const auto near = all_ | std::views::reverse | std::views::take(64);
  if (near.empty()) return false;
  const Location where = locate(span);
  const auto is_there = [&](const Label& label) {
    return label.where.begin == where.begin && label.where.path == where.path;
  };
  return std::ranges::any_of(near, [&](const Finding& finding) {
    return finding.span == span || std::ranges::any_of(finding.related, is_there);
  });
}

Analysis analyse(const Estate& estate, const WorkloadOptions& options) {
  Analysis analysis{.estate = estate, .scope = options.scope};
  analysis.scope.fill_from(estate.scope);
  if (!analysis.scope.region.empty() && !has_symbol(analysis.scope.region))
    analysis.scope.fill_from({std::string(partition_of_region(analysis.scope.region))});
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
  for (const Role& role : analysis.estate.roles) {
    for (const auto check : kRoleChecks) check(role, analysis, findings);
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
