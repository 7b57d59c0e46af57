// Removes redundant findings within one unit: a general finding yields to a more specific one, and
// a rule reports each statement once. src/commands/check/thin.cpp does the same across units.

#include <map>
#include <set>
#include <utility>

#include "rules.h"

namespace rolecall {
namespace {

constexpr ptrdiff_t kMostMerged = 8;

/// Finds the statement that a span lies in.
class StatementIndex {
 public:
  struct Entry {
    Span span;
    const Statement* statement;
    const Document* document;
  };

  explicit StatementIndex(const Model& model) {
    for (const auto& document : model.documents) {
      for (const Statement& statement : document->policy.statements)
        entries_.push_back({statement.node->span, &statement, document.get()});
    }
    std::ranges::stable_sort(entries_, {}, place);
  }

  const Entry* find(Span span) const {
    const auto after = std::ranges::upper_bound(entries_, place({span}), {}, place);
    if (after == entries_.begin()) return nullptr;
    const Entry& entry = *std::prev(after);
    // A built-in policy's statements can share one span, so a match on that span identifies none.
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
  add_statements(into.grant, std::move(other.grant));
  if (into.message.contains(other.message)) return;
  if (std::ranges::count(into.message, ';') >= kMostMerged) {
    if (!into.message.ends_with("; and more")) into.message += "; and more";
    return;
  }
  into.message += "; " + other.message;
  if (!into.help.contains(other.help)) {
    if (!into.help.empty()) into.help += into.help.ends_with('?') ? " " : "; ";
    into.help += other.help;
  }
  const auto is_there = [&](const Label& label) {
    return label.where.starts_at(other.primary.where);
  };
  if (!is_there(into.primary) && std::ranges::none_of(into.related, is_there))
    into.related.push_back(std::move(other.primary));
  for (const std::string& effect : other.effects) add_unique(into.effects, effect);
  for (const std::string& assumption : other.assumptions) into.assume(assumption);
  if (into.fixes.empty()) into.fixes = std::move(other.fixes);
}

/// The places that the findings so far point at.
class MarkedPlaces {
 public:
  /// Records the finding's places. Returns false, and records nothing, if an earlier finding points
  /// at its `yields_at`.
  bool add(const Finding& finding) {
    if (finding.yields_at && starts_.contains(start_of(finding.yields_at))) return false;
    starts_.insert(start_of(finding.span));
    for (const Span span : finding.related_spans) starts_.insert(start_of(span));
    return true;
  }

 private:
  using Start = std::pair<const Source*, uint32_t>;

  static Start start_of(Span span) { return {span.source, span.begin}; }

  std::set<Start> starts_;
};

std::string without_layout(std::string text) {
  std::erase_if(text, [](char c) { return is_blank(c) || c == '"'; });
  if (text.starts_with('[') || text.starts_with('{')) text.resize(1);
  return text;
}

/// The text that identifies a finding in a baseline. It does not change when a policy is
/// reformatted or reordered, or when a message is reworded.
std::string identity_of(const Finding& finding) {
  if (!finding.subject.empty()) return replace_all(finding.subject, " ", "-");
  std::vector<std::string> subjects;
  subjects.reserve(finding.actions.size());
  for (const std::string& action : finding.actions) subjects.push_back(lower(action));
  std::ranges::sort(subjects);
  if (!subjects.empty()) return joined(subjects, " ");
  // A baseline stores the identity, so hash any text that the report's excerpt does not show.
  const std::string quoted = without_layout(first_line_of(finding.span));
  const bool is_shown = quoted == without_layout(finding.primary.where.excerpt.marked);
  return is_shown ? quoted : stable_hash(quoted);
}

}  // namespace

std::vector<Finding> one_per_statement(Findings& findings, const Model& model) {
  std::vector<Finding> merged;
  if (findings.all().empty()) return merged;
  const StatementIndex index(model);
  std::map<std::pair<const Statement*, const Rule*>, size_t> first;
  MarkedPlaces marked;
  for (Finding& finding : findings.all()) {
    if (!marked.add(finding)) continue;
    const StatementIndex::Entry* entry = index.find(finding.span);
    if (entry != nullptr && finding.flow.empty()) {
      const Statement* statement = entry->statement;
      finding.sid = format_text("{}", statement->sid);
      const auto [earlier, is_new] = first.try_emplace({statement, finding.rule}, merged.size());
      if (!is_new) {
        merge(merged[earlier->second], std::move(finding));
        continue;
      }
      if (entry->document->generated && entry->document->name.empty())
        finding.help += format_text("{}this file is generated, so make the change in {}",
                                    finding.help.empty() ? "" : "; ", entry->document->holder);
    }
    merged.push_back(std::move(finding));
  }
  for (Finding& finding : merged) {
    std::set<std::string> seen;
    std::erase_if(finding.actions,
                  [&](const std::string& action) { return !seen.insert(action).second; });
    finding.identity = identity_of(finding);
    finding.span = finding.yields_at = {};
    finding.related_spans = {};
  }
  return merged;
}

}  // namespace rolecall
