// Finds values for one dimension that pass some tests and fail others. It tries an absent key, the
// dimension's samples, a search over wildcard patterns, and then a list of several values.

#include <array>

#include "dimension.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::compare_detail {
namespace {

using Family = Operator::Family;
using Qualifier = Operator::Qualifier;

bool is_textual(const Test& test) {
  const Family family = test.condition.op.family;
  return family == Family::String || family == Family::Arn || family == Family::Binary ||
         family == Family::Bool;
}

Pattern pattern_of(std::string_view text, Operator op) {
  Pattern pattern{.symbolic = has_symbol(text)};
  const int fields = op.family == Family::Arn && split_arn(text) ? 5 : 0;
  pattern.exact =
      op.test == Operator::Test::Like
          ? glob_language(text, Case::Sensitive, fields)
          : literal_language(
                text, op.test == Operator::Test::EqualsIgnoreCase ? Case::Ignore : Case::Sensitive);
  if (!pattern.symbolic) return pattern;
  pattern.loose = pattern.exact;
  for (Token& token : pattern.loose) {
    token.stops = 0;
    if (token.unit.starts_with(kSymbolLead)) token = {Token::Kind::Run};
  }
  return pattern;
}

const std::vector<Pattern>& patterns_of(const Test& test) {
  for (size_t i = test.patterns.size(); i < test.condition.values.size(); ++i) {
    test.patterns.push_back(pattern_of(test.condition.values[i].text, test.condition.op));
  }
  return test.patterns;
}

/// Searches for a string that matches every required pattern, one pattern of each list given to
/// `require_one_of`, and no forbidden pattern.
class TextSearch {
 public:
  TextSearch(bool for_any_symbol, Budget& budget)
      : for_any_symbol_(for_any_symbol), budget_(budget) {}

  void require(const Language& language) { inside_.push_back(&language); }
  void require_one_of(const std::vector<Pattern>& patterns) { choices_.push_back(&patterns); }
  void forbid(const Language& language, bool symbolic = false) {
    all_outside_.push_back(&language);
    if (!symbolic || !for_any_symbol_) outside_.push_back(&language);
  }

  std::optional<std::string> run(size_t next = 0) {
    if (next == choices_.size()) return find_text(inside_, outside_, budget_);
    for (const Pattern& pattern : *choices_[next]) {
      // Skip a pattern that the forbidden ones cover entirely. If they cover it with each symbol as
      // a unique name, they cover it whatever the symbols stand for.
      const bool loose = for_any_symbol_ && pattern.symbolic;
      if ((loose || choices_.size() > 1) &&
          !find_text(std::array{&pattern.exact}, all_outside_, budget_))
        continue;
      inside_.push_back(loose ? &pattern.loose : &pattern.exact);
      auto found = run(next + 1);
      inside_.pop_back();
      if (found) return found;
    }
    return std::nullopt;
  }

 private:
  bool for_any_symbol_;
  Budget& budget_;
  std::vector<const std::vector<Pattern>*> choices_;
  std::vector<const Language*> inside_;
  std::vector<const Language*> outside_;
  std::vector<const Language*> all_outside_;
};

}  // namespace

DimensionSolver::DimensionSolver(bool for_any_symbol, Budget& budget)
    : for_any_symbol_(for_any_symbol),
      budget_(budget),
      context_{.distinct_symbols = !for_any_symbol} {}

Truth DimensionSolver::evaluate(const Test& test, const Values& values) const {
  budget_.spend(1 + (test.condition.values.size() / 4));
  if (test.principals == nullptr) return values_pass(test.condition, values, context_);
  return principal_matches(*test.principals, {.principal = values[0], .context = context_}).matches;
}

bool DimensionSolver::fits(Truth result, bool wanted) const {
  return result == truth(wanted) || (for_any_symbol_ && result == Truth::Maybe);
}

bool DimensionSolver::satisfies(const std::vector<Literal>& literals, const Values& values) const {
  return std::ranges::all_of(
      literals, [&](const Literal& l) { return fits(evaluate(*l.test, values), l.holds); });
}

std::optional<std::string> DimensionSolver::text(const Dimension& dimension,
                                                 const std::vector<Literal>& literals,
                                                 bool may_be_empty) {
  static const Language nothing;
  static const Language action_form = glob_language("?*:?*");
  static const Language two_colons = glob_language("*:*:*");
  TextSearch search(for_any_symbol_, budget_);
  if (!may_be_empty) search.forbid(nothing);
  if (dimension.kind == Dimension::Kind::Action) {
    search.forbid(two_colons);
    const auto symbolic = [](const Literal& literal) { return literal.test->symbolic; };
    if (std::ranges::none_of(literals, symbolic)) search.require(action_form);
  }
  for (const auto& [test, passes] : literals) {
    if (!is_textual(*test)) continue;
    if (passes != test->condition.op.negated) {
      search.require_one_of(patterns_of(*test));
    } else {
      for (const Pattern& pattern : patterns_of(*test))
        search.forbid(pattern.exact, pattern.symbolic);
    }
  }
  return search.run();
}

std::optional<std::string> DimensionSolver::one(const Dimension& dimension,
                                                const std::vector<Literal>& literals,
                                                bool may_be_empty) {
  const auto passes_all = [&](const std::string& value) {
    budget_.spend(literals.size());
    return std::ranges::all_of(literals, [&](const Literal& l) {
      return fits(value_passes(l.test->condition, value, context_), l.holds);
    });
  };
  if (const std::string* sample = find_first(dimension.samples, passes_all)) return *sample;
  if (!dimension.textual) return std::nullopt;
  auto found = text(dimension, literals, may_be_empty);
  if (!found ||
      std::ranges::all_of(literals, [](const Literal& l) { return is_textual(*l.test); }) ||
      passes_all(*found))
    return found;
  incomplete_ = true;
  return std::nullopt;
}

std::optional<Values> DimensionSolver::several(const Dimension& dimension,
                                               const std::vector<Literal>& literals) {
  std::vector<Literal> of_all;
  std::vector<Literal> of_some;
  for (const Literal& literal : literals) {
    const Qualifier qualifier = literal.test->condition.op.qualifier;
    if (qualifier == Qualifier::None) {
      if (literal.holds) return std::nullopt;  // a plain operator fails on several values
    } else {
      ((qualifier == Qualifier::ForAllValues) == literal.holds ? of_all : of_some)
          .push_back(literal);
    }
  }
  Values values;
  for (size_t i = 0; i < std::max<size_t>(1, of_some.size()); ++i) {
    std::vector<Literal> wanted = of_all;
    if (!of_some.empty()) wanted.push_back(of_some[i]);
    const auto value = one(dimension, wanted, true);
    if (!value) return std::nullopt;
    add_unique(values, *value);
  }
  if (values.size() == 1) values.push_back(values[0]);
  return values;
}

std::optional<Values> DimensionSolver::solve(const Dimension& dimension,
                                             const std::vector<Literal>& literals) {
  if (dimension.kind == Dimension::Kind::Principal) {
    const auto* caller = find_first(dimension.samples,
                                    [&](const std::string& s) { return satisfies(literals, {s}); });
    return caller == nullptr ? std::nullopt : std::optional(Values{*caller});
  }
  const bool is_key = dimension.kind == Dimension::Kind::Key;
  if (is_key && satisfies(literals, {})) return Values{};

  std::vector<Literal> on_values;
  for (const Literal& literal : literals) {
    if (literal.test->condition.op.family != Family::Null) {
      on_values.push_back(literal);
    } else if (!satisfies({literal}, {"present"})) {
      return std::nullopt;
    }
  }
  if (auto value = one(dimension, on_values, false)) return Values{std::move(*value)};
  // A lone empty string passes ForAllValues whatever the operator says, so try it separately.
  if (is_key && dimension.textual && satisfies(literals, {""})) return Values{""};
  return dimension.multivalued ? several(dimension, on_values) : std::nullopt;
}

}  // namespace rolecall::compare_detail
