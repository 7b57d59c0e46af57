// Lists the dimensions that policies test. For numbers, dates, addresses, Booleans and principals,
// it picks one sample from each class of values that the policies can tell apart.

#include <cmath>
#include <map>
#include <set>

#include "dimension.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/text/strings.h"

namespace rolecall::compare_detail {
namespace {

using Family = Operator::Family;

/// Samples for numbers or dates: each limit, and a value on either side of it.
void add_ordered(Values& samples, const std::set<double>& limits, bool as_dates) {
  std::vector<double> points(limits.begin(), limits.end());
  for (const double limit : limits) {
    const double step = std::max(1.0, std::abs(limit) / 1e15);
    points.insert(points.end(), {limit + step, limit - step});
  }
  for (size_t i = 1; i < limits.size(); ++i)
    points.push_back((points[i - 1] / 2) + (points[i] / 2));
  points.push_back(0);
  for (const double point : points)
    samples.push_back(as_dates ? format_date(point) : format_number(point));
}

/// Every class of addresses starts at a range's start, after a range's end, or at zero.
void add_addresses(Values& samples, const std::vector<AddressRange>& ranges) {
  for (const AddressRange& range : ranges) {
    samples.push_back(format_address(range.first));
    samples.push_back(format_address(successor(range.last)));
  }
  samples.insert(samples.end(), {"0.0.0.0", "::"});
}

void collect_operands(const Condition& condition, Values& words, std::vector<AddressRange>& ranges,
                      std::set<double>& limits) {
  const Family family = condition.op.family;
  for (const Operand& operand : condition.values) {
    if (family == Family::Bool) words.push_back(lower(operand.text));
    if (family == Family::Ip) {
      if (const auto range = parse_addresses(operand.text)) ranges.push_back(*range);
    } else if (family == Family::Numeric || family == Family::Date) {
      if (const auto limit = parse_date(operand.text)) limits.insert(*limit);
    }
  }
}

Dimension key_dimension(const std::vector<const Condition*>& conditions) {
  Dimension dimension{.name = std::string(conditions[0]->key)};
  std::set<Family> families;
  std::set<double> limits;
  std::vector<AddressRange> ranges;
  Values words;
  for (const Condition* condition : conditions) {
    const Family family = condition->op.family;
    if (family == Family::Null) continue;
    families.insert(family);
    dimension.multivalued =
        dimension.multivalued || condition->op.qualifier != Operator::Qualifier::None;
    collect_operands(*condition, words, ranges, limits);
  }
  const catalog::Key* listed = catalog::find_key(dimension.name);
  dimension.multivalued = dimension.multivalued || (listed != nullptr && listed->multivalued);
  const bool boolean =
      families.contains(Family::Bool) &&
      (families.size() == 1 || (listed != nullptr && listed->type == catalog::KeyType::Bool));
  if (families.contains(Family::Numeric) || families.contains(Family::Date)) {
    add_ordered(dimension.samples, limits, !families.contains(Family::Numeric));
  }
  if (families.contains(Family::Ip)) add_addresses(dimension.samples, ranges);
  if (families.contains(Family::Bool)) words.insert(words.begin(), {"true", "false"});
  dimension.samples.insert(dimension.samples.end(), words.begin(), words.end());
  dimension.textual =
      !boolean &&
      (families.empty() || families.contains(Family::String) || families.contains(Family::Arn) ||
       families.contains(Family::Binary) || families.contains(Family::Bool));
  return dimension;
}

/// Adds sample callers for a principal: the principal itself and, if it stands for a whole account,
/// a role of that account that the policy does not name.
void add_callers(Values& samples, const Principal& principal) {
  const std::string id(principal.id.text);
  if (id == "*") return;
  const std::string someone = ":role/not-named-in-the-policy";
  if (principal.type == Principal::Type::Aws && !id.contains(':')) {
    samples.push_back("arn:aws:iam::" + id + someone);
  } else if (id.ends_with(":root")) {
    samples.push_back(id.substr(0, id.rfind(':')) + someone);
  }
  if (principal.type != Principal::Type::Aws || id.contains(':')) samples.push_back(id);
}

}  // namespace

std::vector<Dimension> dimensions_of(const Policies& policies) {
  std::vector<Dimension> dimensions = {{.kind = Dimension::Kind::Action, .textual = true},
                                       {.kind = Dimension::Kind::Resource, .textual = true},
                                       {.kind = Dimension::Kind::Principal}};
  Values& callers = dimensions[2].samples;
  std::map<std::string, std::vector<const Condition*>> by_key;
  for (const Policy* policy : policies) {
    for (const Statement& statement : policy->statements) {
      for (const Condition& condition : statement.conditions)
        by_key[lower(condition.key)].push_back(&condition);
      for (const Principal& principal : statement.principals.items) add_callers(callers, principal);
    }
  }
  callers.insert(callers.end(),
                 {"arn:aws:iam::999999999999:role/not-named-in-the-policy", "other.amazonaws.com",
                  "arn:aws:iam::999999999999:oidc-provider/not-named-in-the-policy.example.com"});
  for (const auto& [key, conditions] : by_key) dimensions.push_back(key_dimension(conditions));
  return dimensions;
}

}  // namespace rolecall::compare_detail
