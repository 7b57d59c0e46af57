// A request is gained when a new Allow applies to it, no new Deny does, the new boundary allows it,
// and either no old Allow applies, an old Deny does, or the old boundary does not allow it. This
// file searches for such a request for each new Allow: first among the catalog's actions, class by
// class, then among other names that its patterns match.

#include "rolecall/eval/compare.h"

#include <array>
#include <set>

#include "action_classes.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "witness.h"

namespace rolecall {
namespace {

using namespace compare_detail;
using Statements = std::vector<const Statement*>;

constexpr int64_t kWorkLimit = 12'000'000;
/// After this many example requests in total, each further gain gets only one.
constexpr size_t kMostWitnesses = 500;

/// The statements under comparison, sorted by old or new policy and by effect.
struct Sides {
  Statements old_allows;
  Statements old_denies;
  Statements new_allows;
  Statements new_denies;
  /// The Allow statements of the boundaries. Their Deny statements count like any others.
  Statements old_limits;
  Statements new_limits;
};

Policies both(Policies first, const Policies& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class GainFinder {
 public:
  GainFinder(const Layers& before, const Layers& after)
      : before_(before),
        after_(after),
        dimensions_(dimensions_of(
            both(both(before.identity, before.boundary), both(after.identity, after.boundary)))),
        general_(dimensions_, std::nullopt, budget_) {
    add(before.identity, &Sides::old_allows, &Sides::old_denies);
    add(before.boundary, &Sides::old_limits, &Sides::old_denies);
    add(after.identity, &Sides::new_allows, &Sides::new_denies);
    add(after.boundary, &Sides::new_limits, &Sides::new_denies);
  }

  Gains run() try {
    const auto symbolic = [](const Statement* statement) {
      return std::ranges::any_of(statement->actions.items, [](const ActionPattern& p) {
        return !p.exact && has_symbol(p.text);
      });
    };
    // A placeholder among the actions may stand for any of them, so the classes would mislead.
    by_class_ = std::ranges::none_of(statements_, symbolic);
    if (by_class_) {
      for (const ActionClass& group : action_classes(statements_)) search_class(group);
    }
    search_patterns();
    if (general_.incomplete())
      doubt("a condition key is tested both as text and as a number, date or address");
    return std::move(gains_);
  } catch (const Budget::Exhausted&) {
    doubt(format_text("the comparison reached its limit of {} million steps",
                      kWorkLimit / 1'000'000));
    return std::move(gains_);
  }

 private:
  using List = Statements Sides::*;

  void add(const Policies& policies, List allows, List denies) {
    for (const Policy* policy : policies) {
      for (const Statement& statement : policy->statements) {
        statements_.push_back(&statement);
        lists_.push_back(statement.allows ? allows : denies);
      }
    }
  }

  /// Whether a request that an old Allow covers may still be new.
  bool may_have_been_stopped(const Sides& sides) const {
    return !sides.old_denies.empty() || !before_.boundary.empty();
  }

  void doubt(std::string reason) {
    gains_.doubt = std::move(reason);
    gains_.doubted.clear();
  }

  /// Whether one of `others` has the same resources, principals and conditions as `statement`.
  bool has_twin(const Statement* statement, const Statements& others) {
    const Solver::Body& body = general_.body_of(*statement);
    budget_.spend(others.size() / 8);
    return std::ranges::any_of(
        others, [&](const Statement* other) { return general_.body_of(*other) == body; });
  }

  void search_class(const ActionClass& group) {
    Sides sides;
    for (const size_t i : group.statements) (sides.*lists_[i]).push_back(statements_[i]);
    std::erase_if(sides.old_denies,
                  [&](const Statement* deny) { return has_twin(deny, sides.new_denies); });
    for (const Statement* allow : sides.new_allows) {
      const bool known = has_twin(allow, sides.old_allows);
      if (known && !may_have_been_stopped(sides)) continue;
      std::vector<std::string> actions;
      actions.reserve(group.actions.size());
      for (const catalog::Action* action : group.actions) actions.emplace_back(action->name());
      if (search(*allow, sides, known, std::nullopt, actions)) {
        gains_.found.back().outright = sides.old_allows.empty();
        gained_[allow].insert(group.actions.begin(), group.actions.end());
      }
    }
  }

  /// A key that is equal for statements with the same body and actions. If `pattern` is given, only
  /// that action pattern counts.
  std::string name_of(const Statement& statement, const ActionPattern* pattern) {
    std::string name = statement.actions.negated ? "not" : "";
    for (const Test* test : general_.body_of(statement)) name += " " + std::to_string(test->serial);
    for (const ActionPattern& each :
         pattern == nullptr ? std::span(statement.actions.items) : std::span(pattern, 1)) {
      name += "\xFF" + lower(each.text);
    }
    return name;
  }

  /// The statement's patterns that may match an action outside the classes. For NotAction, the
  /// result is a single null.
  std::vector<const ActionPattern*> open_patterns(const Statement& statement) const {
    if (statement.actions.negated) return {nullptr};
    std::vector<const ActionPattern*> patterns;
    for (const ActionPattern& pattern : statement.actions.items) {
      if (!by_class_ || !pattern.exact || pattern.candidates.empty()) patterns.push_back(&pattern);
    }
    return patterns;
  }

  bool has_real_gain(const Statement* allow, const ActionPattern* pattern) {
    const std::set<const catalog::Action*>& gained = gained_[allow];
    if (pattern == nullptr) return !gained.empty();
    return std::ranges::any_of(pattern->candidates, [&](const auto& action) {
      return gained.contains(&action) && pattern->covers(action);
    });
  }

  void search_patterns() {
    Sides sides;
    for (size_t i = 0; i < statements_.size(); ++i) (sides.*lists_[i]).push_back(statements_[i]);
    std::set<std::string> kept;
    for (const Statement* deny : sides.new_denies) kept.insert(name_of(*deny, nullptr));
    std::erase_if(sides.old_denies,
                  [&](const Statement* deny) { return kept.contains(name_of(*deny, nullptr)); });
    kept.clear();
    for (const Statement* allow : sides.old_allows) {
      for (const ActionPattern* pattern : open_patterns(*allow))
        kept.insert(name_of(*allow, pattern));
    }
    for (const Statement* allow : sides.new_allows) {
      for (const ActionPattern* pattern : open_patterns(*allow)) {
        const bool known = kept.contains(name_of(*allow, pattern));
        if ((known && !may_have_been_stopped(sides)) || has_real_gain(allow, pattern)) continue;
        const std::string text(pattern == nullptr ? "*" : pattern->text);
        search(*allow, sides, known, text, {display(text)});
      }
    }
  }

  /// Looks for a request that `allow` gains. `known` says that the old policies have the same
  /// Allow, so that a gain can only come from an old Deny or boundary that was loosened.
  bool search(const Statement& allow, const Sides& sides, bool known,
              const std::optional<std::string>& pattern, const std::vector<std::string>& actions) {
    const Gain gain{.statement = &allow, .actions = actions};
    if (after_.boundary.empty())
      return search_within({{&allow}, sides.new_denies, pattern}, sides, known, gain);
    return std::ranges::any_of(sides.new_limits, [&](const Statement* limit) {
      return search_within({{&allow, limit}, sides.new_denies, pattern}, sides, known, gain);
    });
  }

  /// Looks among the requests that meet `allowed_now` for one that the old policies stop.
  bool search_within(const Goal& allowed_now, const Sides& sides, bool known, Gain gain) {
    const auto missing = [&](const Statements& statements) {
      Goal goal = allowed_now;
      goal.miss.append_range(statements);
      return goal;
    };
    if (!known && reach(missing(sides.old_allows), gain)) return true;
    for (const Statement* deny : sides.old_denies) {
      Goal goal = allowed_now;
      goal.apply.push_back(deny);
      gain.lifted = deny;
      if (reach(goal, gain)) return true;
    }
    gain.lifted = nullptr;
    gain.beyond_boundary = true;
    return !before_.boundary.empty() && reach(missing(sides.old_limits), gain);
  }

  /// Records `gain` if the goal can be met, or a doubt if that depends on a symbol.
  bool reach(const Goal& goal, const Gain& gain) {
    const std::vector<std::string>& actions = gain.actions;
    const std::optional<Request> guess = general_.find(goal);
    if (!guess) return false;
    const std::vector<Binding> bindings = bindings_to_try(goal, *guess);
    if (bindings[0].empty() && record(goal, *guess, gain)) return true;
    for (const Binding& binding : bindings) {
      const auto request =
          bound_.try_emplace(binding, dimensions_, binding, budget_).first->second.find(goal);
      if (request && record(goal, *request, gain)) return true;
    }
    const std::vector<std::string> unknowns = unknowns_in(goal);
    if (gains_.doubt.empty()) {
      gains_.doubted_statement = gain.lifted != nullptr ? gain.lifted : gain.statement;
      gains_.doubt = format_text(
          "for {} it depends on {}", actions[0],
          unknowns.empty() ? "a policy variable" : "the value of " + join_words(unknowns, "or", 3));
    }
    gains_.doubted.insert(gains_.doubted.end(), actions.begin(), actions.end());
    return false;
  }

  /// Confirms with the evaluator that the new policies allow `request` and the old ones deny it,
  /// trying realistic resources first.
  std::optional<Request> replayed(const Statement& allow, Request request) {
    if (request.principal.empty())
      request.principal = "arn:aws:sts::111122223333:assumed-role/example/session";
    request.resource_account = account_of(request.principal);
    for (const std::string& resource :
         lifelike_resources(allow, request.action, request.resource)) {
      request.resource = resource;
      if (decide_own_call(after_, request).verdict == Verdict::Allow &&
          decide_own_call(before_, request).denied())
        return request;
    }
    return std::nullopt;
  }

  bool record(const Goal& goal, Request request, Gain gain) {
    for (const std::string& action : gain.actions) {
      if (!gain.witnesses.empty() && witnesses_ >= kMostWitnesses) break;
      // The search works in lower case; the pattern's own spelling reads better.
      const std::string_view spelt =
          goal.action ? literal_prefix(*goal.action) : std::string_view(action);
      request.action =
          std::string(spelt) +
          (goal.action ? request.action.substr(std::min(spelt.size(), request.action.size())) : "");
      auto witness = replayed(*gain.statement, request);
      if (!witness) return false;
      gain.witnesses.push_back(std::move(*witness));
      ++witnesses_;
    }
    gains_.found.push_back(std::move(gain));
    return true;
  }

  const Layers& before_;
  const Layers& after_;
  Budget budget_{kWorkLimit};
  std::vector<Dimension> dimensions_;
  Solver general_;
  std::map<Binding, Solver> bound_;
  Statements statements_;
  std::vector<List> lists_;  // where in `Sides` each of them belongs
  bool by_class_ = true;
  std::map<const Statement*, std::set<const catalog::Action*>> gained_;
  size_t witnesses_ = 0;
  Gains gains_;
};

bool is_wholly_known(const Policy* policy) {
  return !policy->partial && std::ranges::none_of(policy->statements, &Statement::uncertain);
}

}  // namespace

std::vector<std::string> Gains::actions() const {
  std::set<std::string> names;
  for (const Gain& gain : found) names.insert(gain.actions.begin(), gain.actions.end());
  return {names.begin(), names.end()};
}

Gains find_gains(const Policies& before, const Policies& after) {
  return find_bounded_gains({.identity = before}, {.identity = after});
}

Gains find_bounded_gains(const Layers& before, const Layers& after) {
  for (const Policies* policies :
       {&before.identity, &before.boundary, &after.identity, &after.boundary}) {
    if (!std::ranges::all_of(*policies, is_wholly_known))
      return {.doubt = "a placeholder stands for a whole statement, effect or condition"};
  }
  return GainFinder(before, after).run();
}

std::string_view name_of(Relation relation) {
  constexpr std::array kNames = {"equal", "narrower", "wider", "incomparable", "unknown"};
  return kNames[static_cast<size_t>(relation)];
}

bool only_gains(const Comparison& comparison, const std::set<std::string>& actions) {
  const auto intended = [&](const std::string& action) { return actions.contains(action); };
  const Gains& gained = comparison.gained;
  return comparison.lost.found.empty() && comparison.lost.doubt.empty() &&
         gained.doubt.empty() == gained.doubted.empty() &&
         std::ranges::all_of(gained.actions(), intended) &&
         std::ranges::all_of(gained.doubted, intended);
}

Comparison compare(const Policies& before, const Policies& after) {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): a loss is a gain the other way round
  return comparison_of(find_gains(before, after), find_gains(after, before));
}

Comparison comparison_of(Gains gained, Gains lost) {
  Comparison result{.gained = std::move(gained), .lost = std::move(lost)};
  const auto settled = [](const Gains& gains) {
    return !gains.found.empty() || gains.doubt.empty();
  };
  if (!settled(result.gained) || !settled(result.lost)) return result;
  if (result.gained.found.empty()) {
    result.relation = result.lost.found.empty() ? Relation::Equal : Relation::Narrower;
  } else {
    result.relation = result.lost.found.empty() ? Relation::Wider : Relation::Incomparable;
  }
  return result;
}

}  // namespace rolecall
