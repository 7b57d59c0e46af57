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

constexpr ptrdiff_t kMostMerged = 8;

constexpr std::array kEstateChecks = {check_clusters, check_access_entries, check_admission,
                                      check_escalation};

/// Finds the statement that a span lies in.
class StatementIndex {
 public:
  struct Entry {
    Span span;
    const Statement* statement;
    const Document* document;
  };

  explicit StatementIndex(const Estate& estate) {
    for (const auto& document : estate.documents) {
      for (const Statement& statement : document->policy.statements)
        entries_.push_back({statement.node->span, &statement, document.get()});
    }
    std::ranges::stable_sort(entries_, {}, place);
  }

  const Entry* find(Span span) const {
    const auto after = std::ranges::upper_bound(entries_, place({span}), {}, place);
    if (after == entries_.begin()) return nullptr;
    const Entry& entry = *std::prev(after);
    // Statements that only share the place where they are shown are not one statement.
    return entry.span.source == span.source && span.begin < entry.span.end &&
                   (entry.span != span || entry.document->name.empty())
               ? &entry
               : nullptr;
  }

 private:
  static std::pair<const Source*, uint32_t> place(const Entry& entry) {
    return {entry.span.source, entry.span.begin};
  }

  std::vector<Entry> entries_;
};

void merge(Finding& into, Finding other) {
  if (other.severity > into.severity) std::swap(into, other);
  into.actions.insert(into.actions.end(), other.actions.begin(), other.actions.end());
  if (has(into.message, other.message)) return;
  if (std::ranges::count(into.message, ';') >= kMostMerged) {
    if (!into.message.ends_with("; and more")) into.message += "; and more";
    return;
  }
  into.message += "; " + other.message;
  if (!has(into.help, other.help)) {
    if (!into.help.empty()) into.help += into.help.ends_with('?') ? " " : "; ";
    into.help += other.help;
  }
  const auto is_there = [&](const Label& label) {
    return label.where.begin == other.primary.where.begin;
  };
  if (!is_there(into.primary) && std::ranges::none_of(into.related, is_there))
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
  if (!finding.subject.empty()) return replace_all(finding.subject, " ", "-");
  return subjects.empty() ? quoted : joined(subjects, " ");
}

std::vector<Finding> one_per_statement(Findings& findings, const Estate& estate) {
  std::vector<Finding> merged;
  if (findings.all().empty()) return merged;
  const StatementIndex index(estate);
  std::map<std::pair<const Statement*, const Rule*>, size_t> first;
  for (Finding& finding : findings.all()) {
    const StatementIndex::Entry* entry = index.find(std::exchange(finding.span, {}));
    if (entry != nullptr && finding.flow.empty()) {
      const Statement* statement = entry->statement;
      finding.sid = say("{}", statement->sid);
      const auto [earlier, is_new] = first.try_emplace({statement, finding.rule}, merged.size());
      if (!is_new) {
        merge(merged[earlier->second], std::move(finding));
        continue;
      }
      if (entry->document->generated && entry->document->name.empty())
        finding.help += say("{}this file is generated, so make the change in {}",
                            finding.help.empty() ? "" : "; ", entry->document->holder);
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

}  // namespace

const Roll* Analysis::roll_of(const Policy& policy) const {
  return rolls_with(policy).empty() ? nullptr : rolls_with(policy)[0];
}

std::span<const Roll* const> Analysis::rolls_with(const Policy& policy) const {
  const auto use = uses.find(&policy);
  return use == uses.end() ? std::span<const Roll* const>() : use->second.rolls;
}

const Document& Analysis::document_of(const Policy& policy) const {
  static const Document given;  // a boundary or an SCP from the options
  const auto use = uses.find(&policy);
  return use == uses.end() || use->second.document == nullptr ? given : *use->second.document;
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
  analysis.rolls = take_rolls(estate.roles, estate, options);
  for (const auto& document : estate.documents)
    analysis.uses[&document->policy].document = document.get();
  for (const Roll& roll : analysis.rolls) {
    for (const Policy* policy : roll.role->layers.identity)
      analysis.uses[policy].rolls.push_back(&roll);
  }
  return analysis;
}

std::vector<Finding> run_checks(const Analysis& analysis) {
  Findings findings;
  for (const Flaw& flaw : analysis.estate.faults)
    findings.add(flaw.rule, flaw.span, flaw.message)
        .at(flaw.certain ? Severity::Error : Severity::Warning)
        .advise(flaw.rule == "syntax-error" ? "correct the text; it was not checked"
                                            : "correct it");
  for (const auto check : kEstateChecks) check(analysis, findings);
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

  return one_per_statement(findings, analysis.estate);
}

Finding syntax_finding(const SyntaxError& error) {
  Finding finding("syntax-error", error.span, say("the file does not parse: {}", error.what()));
  finding.advise("correct the text; nothing else in this file was checked");
  finding.span = {};
  return finding;
}

}  // namespace rolecall
