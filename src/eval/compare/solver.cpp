// The search behind `Solver`. It assumes that tests hold or fail one at a time, asks
// `DimensionSolver` whether each dimension still has a value, and caches those results.

#include "solver.h"

#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::compare_detail {
namespace {

constexpr size_t kAction = 0;
constexpr size_t kResource = 1;
constexpr size_t kPrincipal = 2;
constexpr size_t kDeepestSearch = 2000;

constexpr Operator like(bool negated) {
  return {Operator::Family::String, Operator::Test::Like, negated};
}

/// The operator that compares a resource with these patterns. A real ARN has no colon in its region
/// or account, so a wildcard there is held to its field, as ArnLike does. The exception is a
/// pattern such as arn:aws:logs:*:log-group:a:*, which can only match if one wildcard covers two
/// fields.
Operator resource_operator(const Element<Operand>& resources) {
  const auto leaves_out_a_field = [](const Operand& pattern) {
    const auto arn = split_arn(pattern.text);
    return arn && arn->account != "aws" && std::ranges::any_of(arn->account, is_letter);
  };
  Operator op = like(resources.negated);
  if (std::ranges::none_of(resources.items, leaves_out_a_field)) op.family = Operator::Family::Arn;
  return op;
}

}  // namespace

Solver::Solver(const std::vector<Dimension>& dimensions, std::optional<Binding> binding,
               Budget& budget)
    : dimensions_(dimensions),
      binding_(std::move(binding)),
      budget_(budget),
      values_(!binding_, budget),
      literals_(dimensions.size()),
      current_(dimensions.size()) {
  budget.spend(dimensions.size());
  for (size_t i = kPrincipal + 1; i < dimensions.size(); ++i)
    dimension_of_key_[lower(dimensions[i].name)] = i;
  for (const auto& [key, values] : binding_.value_or(Binding())) {
    if (!values.empty()) variables_.set(key, values);
  }
}

const Test* Solver::intern(size_t dimension, Operator op, std::vector<std::string> operands,
                           const Statement* principals) {
  std::ranges::sort(operands);
  operands.erase(std::ranges::unique(operands).begin(), operands.end());
  std::string name = std::to_string(dimension) + ' ';
  for (const int part :
       {static_cast<int>(op.family), static_cast<int>(op.test), static_cast<int>(op.qualifier),
        static_cast<int>(op.negated), static_cast<int>(op.if_exists)}) {
    name += static_cast<char>('0' + part);
  }
  for (const std::string& operand : operands) name.append("\xFF").append(operand);
  const auto [entry, is_new] = tests_.try_emplace(std::move(name));
  Interned& kept = entry->second;
  if (!is_new) return &kept.test;
  kept.operands = std::move(operands);
  kept.test = {.dimension = dimension, .condition = {.op = op}, .principals = principals};
  for (const std::string& operand : kept.operands) {
    kept.test.condition.values.push_back({.text = operand});
    kept.test.symbolic = kept.test.symbolic || has_symbol(operand);
  }
  kept.test.serial = tests_.size();
  return &kept.test;
}

std::vector<std::string> Solver::bound(const std::vector<Operand>& operands, bool globs) const {
  std::vector<std::string> texts;
  for (const Operand& operand : operands) {
    auto text = binding_ ? expand(operand, variables_, globs) : std::string(operand.text);
    if (text) texts.push_back(std::move(*text));
  }
  return texts;
}

const Solver::Body& Solver::body_of(const Statement& statement) {
  const auto [entry, is_new] = bodies_.try_emplace(&statement);
  Body& body = entry->second;
  if (!is_new) return body;
  if (!statement.on_every_resource()) {
    body.push_back(intern(kResource, resource_operator(statement.resources),
                          bound(statement.resources.items, true)));
  }
  if (const auto& principals = statement.principals; principals.node != nullptr) {
    // NotPrincipal means different things under Allow and Deny.
    std::vector<std::string> names = {principals.negated && statement.allows ? "allow" : ""};
    for (const Principal& named : principals.items) {
      names.push_back(std::to_string(static_cast<int>(named.type)).append(named.id.text));
    }
    body.push_back(intern(kPrincipal, like(principals.negated), std::move(names), &statement));
  }
  for (const Condition& condition : statement.conditions) {
    body.push_back(intern(dimension_of_key_.at(lower(condition.key)), condition.op,
                          bound(condition.values, condition.op.test == Operator::Test::Like)));
  }
  std::ranges::sort(body, {}, &Test::serial);
  return body;
}

/// The test for the statement's Action. Null if the statement cannot apply to any action that
/// matches the pattern `within`.
const Test* Solver::action_test(const Statement& statement, std::string_view within) {
  const std::string_view prefix = literal_prefix(within);
  std::vector<std::string> patterns;
  budget_.spend(statement.actions.items.size() / 8);
  for (const ActionPattern& pattern : statement.actions.items) {
    const std::string_view start = pattern.text.substr(0, prefix.size());
    if (istarts_with(prefix, literal_prefix(start))) patterns.push_back(lower(pattern.text));
  }
  if (patterns.empty() && !statement.actions.negated) return nullptr;
  return intern(kAction, like(statement.actions.negated), std::move(patterns));
}

std::optional<bool> Solver::assigned(const Test* test) const {
  const Literal* found =
      find_first(literals_[test->dimension], [&](const Literal& l) { return l.test == test; });
  return found == nullptr ? std::nullopt : std::optional(found->holds);
}

const std::optional<Values>& Solver::solve(size_t dimension) {
  if (current_[dimension] != nullptr) return *current_[dimension];
  const std::vector<Literal>& literals = literals_[dimension];
  std::vector<size_t> name;
  name.reserve(literals.size() + 1);
  for (const Literal& literal : literals)
    name.push_back((2 * literal.test->serial) + (literal.holds ? 1 : 0));
  std::ranges::sort(name);
  name.push_back(dimension);
  budget_.spend(8 + name.size());
  auto found = solved_.find(name);
  if (found == solved_.end()) {
    std::optional<Values> values;
    if (const std::string key = lower(dimensions_[dimension].name);
        binding_ && binding_->contains(key)) {
      if (values_.satisfies(literals, binding_->at(key))) values = binding_->at(key);
    } else {
      values = values_.solve(dimensions_[dimension], literals);
    }
    found = solved_.emplace(std::move(name), std::move(values)).first;
  }
  current_[dimension] = &found->second;
  return found->second;
}

bool Solver::assume(const Test* test, bool holds) {
  if (const auto known = assigned(test)) return *known == holds;
  literals_[test->dimension].push_back({test, holds});
  current_[test->dimension] = nullptr;
  trail_.push_back(test->dimension);
  return solve(test->dimension).has_value();
}

void Solver::undo(size_t trail_size) {
  for (; trail_.size() > trail_size; trail_.pop_back()) {
    literals_[trail_.back()].pop_back();
    current_[trail_.back()] = nullptr;
  }
}

bool Solver::applies_now(const Body& body) {
  budget_.spend(1);
  return std::ranges::all_of(body, [&](const Test* test) {
    if (const auto known = assigned(test)) return *known;
    const std::optional<Values>& values = solve(test->dimension);
    return values && values_.evaluate(*test, *values) != Truth::No;
  });
}

/// Picks the statement to branch on: of those that still apply, the one with the fewest tests that
/// can be made to fail. Returns those tests, or nothing if no statement applies.
std::optional<Solver::Body> Solver::narrowest_choice(const std::vector<Body>& to_miss) {
  std::optional<Body> best;
  for (const Body& body : to_miss) {
    if (!applies_now(body)) continue;
    Body ways;
    for (const Test* test : body) {
      const size_t mark = trail_.size();
      if (assume(test, false)) ways.push_back(test);
      undo(mark);
      if (best && ways.size() >= best->size()) break;
    }
    if (!best || ways.size() < best->size()) best = std::move(ways);
    if (best->empty()) break;
  }
  return best;
}

bool Solver::search(const std::vector<Body>& to_miss, size_t depth) {
  if (depth > kDeepestSearch) throw Budget::Exhausted();
  const std::optional<Body> ways = narrowest_choice(to_miss);
  if (!ways) return true;
  for (const Test* test : *ways) {
    const size_t mark = trail_.size();
    if (assume(test, false) && search(to_miss, depth + 1)) return true;
    undo(mark);
    if (!assume(test, true)) break;  // so that no request is tried under two branches
  }
  return false;
}

Request Solver::request() {
  Request found{.context = variables_};
  for (size_t i = 0; i < dimensions_.size(); ++i) {
    // Report an action, resource or principal even if no assumption constrains it, provided that
    // the search evaluated statements against its value.
    if (literals_[i].empty() && (i > kPrincipal || current_[i] == nullptr)) continue;
    const Values values = solve(i).value_or(Values());
    if (values.empty()) continue;
    if (i == kAction) found.action = values[0];
    if (i == kResource) found.resource = values[0];
    if (i == kPrincipal) found.principal = values[0];
    if (i <= kPrincipal || found.context.find(dimensions_[i].name) != nullptr) continue;
    found.context.entries.push_back({dimensions_[i].name, values, dimensions_[i].multivalued});
  }
  return found;
}

std::optional<Request> Solver::find(const Goal& goal) {
  undo(0);
  if (goal.action && !assume(intern(kAction, like(false), {lower(*goal.action)}), true))
    return std::nullopt;
  const auto tests_of = [&](const Statement& statement) -> std::optional<Body> {
    const Test* action = goal.action ? action_test(statement, *goal.action) : nullptr;
    if (goal.action && action == nullptr) return std::nullopt;
    Body body = body_of(statement);
    if (action != nullptr) body.push_back(action);
    return body;
  };
  for (const Statement* statement : goal.apply) {
    const auto body = tests_of(*statement);
    if (!body || !std::ranges::all_of(*body, [&](const Test* test) { return assume(test, true); }))
      return std::nullopt;
  }
  std::vector<Body> to_miss;
  for (const Statement* statement : goal.miss) {
    if (auto body = tests_of(*statement)) to_miss.push_back(std::move(*body));
  }
  return search(to_miss, 0) ? std::optional(request()) : std::nullopt;
}

}  // namespace rolecall::compare_detail
