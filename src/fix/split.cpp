// Sorts each Allow's actions into reads and writes by their access level in the catalog. NotAction,
// unknown actions and patterns that cover both, such as `ec2:*`, stay with the writes.

#include "rolecall/fix/split.h"

#include <functional>

#include "rolecall/catalog/catalog.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

using Side = Part::Side;

bool is_read_only(const ActionPattern& pattern) {
  const AccessMix mix = access_of(pattern);
  return mix.reads && !mix.writes;
}

void drop_conditions(EditableValue& edited, const std::vector<const Condition*>& dropped) {
  if (dropped.empty()) return;
  EditableValue& blocks = edited["Condition"];
  for (const Condition* condition : dropped)
    blocks[condition->block->key].erase(condition->node->key);
  std::erase_if(blocks.items, [](const EditableValue& block) { return block.items.empty(); });
  if (blocks.items.empty()) edited.erase("Condition");
}

/// Builds one statement for a group of reads that are unblocked by the same changes.
EditableValue freed_statement(const Statement& statement,
                              const std::vector<const UnblockedRead*>& group) {
  EditableValue edited = EditableValue::of(*statement.node);
  std::vector<const ActionPattern*> named;
  std::vector<std::string> names;
  for (const UnblockedRead* unblocked : group) {
    const ActionPattern* pattern = statement.pattern_for(*unblocked->action);
    if (pattern != nullptr && pattern->exact && !pattern->node->computed) named.push_back(pattern);
    names.emplace_back(unblocked->action->name());
  }
  if (named.size() == names.size()) {
    keep_actions(edited, statement,
                 [&](const ActionPattern& pattern) { return contains(named, &pattern); });
  } else {
    edited.set("Action", EditableValue::strings(names));
  }
  drop_conditions(edited, group[0]->dropped);
  if (!group[0]->resources.empty()) {
    edited.erase("NotResource");
    edited.set("Resource", EditableValue::strings(group[0]->resources));
  }
  return edited;
}

/// Whether an unblocked read's new statement allows all that `pattern` did. If not, the pattern
/// also stays in its old statement, so that no access is lost.
bool is_superseded(const ActionPattern& pattern, const std::vector<UnblockedRead>& freed) {
  return pattern.exact && !pattern.node->computed &&
         std::ranges::any_of(freed, [&](const UnblockedRead& unblocked) {
           return pattern.covers(*unblocked.action) &&
                  (unblocked.resources.empty() || contains(unblocked.resources, "*"));
         });
}

/// Why a pattern that is not read-only cannot be split. Empty if it covers only writes.
std::string why_whole(const ActionPattern& pattern) {
  const AccessMix mix = access_of(pattern);
  if (mix.reads)
    return format_text(
        "{}: it matches both reads and writes, and a list would leave out actions that AWS adds "
        "later",
        pattern.text);
  return mix.writes ? ""
                    : format_text("{}: the catalog has no such action, so it may be a write",
                                  pattern.text);
}

/// Patterns that cover the reads within `pattern` and no write: a wildcard such as `ec2:Describe*`
/// where every action with that verb is a read, and otherwise the actions' names.
std::vector<std::string> reads_within(const ActionPattern& pattern) {
  std::vector<std::string> names;
  std::string_view done;
  for (const catalog::Action& action : pattern.candidates) {
    const std::string_view name = action.name();
    if (!action.is_read() || !pattern.covers(action) || (!done.empty() && name.starts_with(done)))
      continue;
    const std::string_view verb =
        name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", name.find(':') + 2));
    const std::string wide = std::string(verb) + "*";
    const bool within = pattern.text.ends_with('*') && glob(pattern.text, verb, Case::Ignore) &&
                        std::ranges::all_of(catalog::candidates(wide), &catalog::Action::is_read);
    if (within) done = verb;
    names.push_back(within ? wide : std::string(name));
  }
  return names;
}

class Splitter {
 public:
  Splitter(const Policy& policy, std::span<const Simulation* const> simulations)
      : simulations_(simulations), whole_(policy), reads_(policy), writes_(policy) {}

  void add(const Statement& statement) {
    std::vector<Part> parts =
        statement.allows ? divide(statement)
                         : std::vector<Part>{{Side::Write, EditableValue::of(*statement.node)}};
    const bool sound_sid =
        statement.sid.empty() || unique_sid(statement.sid, sids_) == statement.sid;
    if (!sound_sid) whole_.name(parts.back().statement, statement.sid);

    std::array<std::vector<EditableValue>, 2> sides;
    std::vector<EditableValue> all;
    for (const Part& part : parts) {
      sides[static_cast<size_t>(part.side)].push_back(part.statement);
      all.push_back(part.statement);
    }
    if (!statement.allows) sides[0] = sides[1];
    if (statement.allows && !statement.actions.negated) copy_spanned_reads(statement, sides[0]);
    whole_.replace(statement, std::move(all));
    reads_.replace(statement, std::move(sides[0]));
    writes_.replace(statement, std::move(sides[1]));
  }

  Split finish() && {
    split_.whole = whole_.document();
    split_.reads = reads_.document();
    split_.writes = writes_.document();
    return std::move(split_);
  }

 private:
  std::vector<Part> divide(const Statement& statement) {
    std::vector<UnblockedRead> freed = unblocked_reads_of(statement, simulations_);
    for (const UnblockedRead& unblocked : freed) {
      if (unblocked.metadata) {
        add_unique(split_.freed, unblocked.action->name());
        continue;
      }
      const std::string where =
          unblocked.resources.empty() ? "" : " on " + join_words(unblocked.resources);
      std::vector<std::string_view> keys;
      keys.reserve(unblocked.dropped.size());
      for (const Condition* condition : unblocked.dropped) keys.push_back(condition->key);
      split_.withheld.push_back(
          format_text("{}: to unblock it, grant it{}{}{}", unblocked.action->name(), where,
                      keys.empty() ? "" : " without the condition on ", join_words(keys)));
    }
    std::erase_if(freed, [](const UnblockedRead& unblocked) { return !unblocked.metadata; });
    if (statement.actions.negated) {
      add_unique(split_.kept_whole,
                 "NotAction: it allows every action that it does not list, so it cannot be "
                 "rewritten as a list");
    }
    for (const ActionPattern& pattern : statement.actions.items) {
      const std::string reason =
          statement.actions.negated || is_read_only(pattern) ? "" : why_whole(pattern);
      if (!reason.empty()) add_unique(split_.kept_whole, reason);
    }
    return parts_of(statement, freed, whole_);
  }

  /// Copies the reads within mixed patterns such as `ec2:*` to the read policy, so that it works on
  /// its own. A wildcard in the service, as in `*`, is skipped: it would take thousands of entries.
  void copy_spanned_reads(const Statement& statement, std::vector<EditableValue>& reads) {
    std::vector<std::string> names;
    for (const ActionPattern& pattern : statement.actions.items) {
      if (pattern.exact || has_wildcard(before(pattern.text, ":")) || !access_of(pattern).writes)
        continue;
      std::ranges::move(reads_within(pattern), std::back_inserter(names));
    }
    if (names.empty()) return;
    EditableValue& copy = reads.emplace_back(EditableValue::of(*statement.node));
    copy.set("Action", EditableValue::strings(names));
    if (!statement.sid.empty()) whole_.name(copy, std::string(statement.sid) + "Read");
  }

  std::span<const Simulation* const> simulations_;
  PolicyEdit whole_;
  PolicyEdit reads_;
  PolicyEdit writes_;
  std::set<std::string> sids_;
  Split split_;
};

}  // namespace

std::vector<Part> parts_of(const Statement& statement, const std::vector<UnblockedRead>& freed,
                           PolicyEdit& policy_edit) {
  const EditableValue original = EditableValue::of(*statement.node);
  if (statement.actions.negated) return {{Side::Write, original}};

  std::vector<std::vector<const UnblockedRead*>> groups;
  for (const UnblockedRead& unblocked : freed) {
    auto* group = find_first(groups, [&](const auto& other) {
      return other[0]->dropped == unblocked.dropped && other[0]->resources == unblocked.resources;
    });
    (group != nullptr ? *group : groups.emplace_back()).push_back(&unblocked);
  }
  std::vector<Part> parts;
  parts.reserve(groups.size() + 2);
  for (const auto& group : groups) parts.push_back({Side::Read, freed_statement(statement, group)});

  const auto is_left_read = [&](const ActionPattern& pattern) {
    return is_read_only(pattern) && !is_superseded(pattern, freed);
  };
  if (EditableValue reads = original; keep_actions(reads, statement, is_left_read))
    parts.push_back({Side::Read, std::move(reads)});
  if (EditableValue writes = original; keep_actions(writes, statement, std::not_fn(is_read_only)))
    parts.push_back({Side::Write, std::move(writes)});

  // The last part keeps the Sid, so that an ignore rule that names it still applies to the writes.
  for (size_t i = 0; i + 1 < parts.size() && !statement.sid.empty(); ++i) {
    policy_edit.name(parts[i].statement, std::string(statement.sid) + "Read");
  }
  return parts;
}

Split split_policy(const Policy& policy, std::span<const Simulation* const> simulations) {
  Splitter splitter(policy, simulations);
  for (const Statement& statement : policy.statements) splitter.add(statement);
  return std::move(splitter).finish();
}

}  // namespace rolecall
