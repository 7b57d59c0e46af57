// The table of IAM's condition operators. `ArnEquals` is listed as a `Like` test because IAM lets
// it match wildcards, just as `ArnLike` does.

#include "rolecall/policy/operator.h"

#include <array>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

using enum Operator::Family;
using enum Operator::Test;

struct Named {
  std::string_view name;
  Operator op;
};

constexpr std::array<Named, 27> kOperators = {{
    {"StringEquals", {String, Equals}},
    {"StringNotEquals", {String, Equals, true}},
    {"StringEqualsIgnoreCase", {String, EqualsIgnoreCase}},
    {"StringNotEqualsIgnoreCase", {String, EqualsIgnoreCase, true}},
    {"StringLike", {String, Like}},
    {"StringNotLike", {String, Like, true}},
    {"ArnEquals", {Arn, Like}},
    {"ArnNotEquals", {Arn, Like, true}},
    {"ArnLike", {Arn, Like}},
    {"ArnNotLike", {Arn, Like, true}},
    {"NumericEquals", {Numeric, Equals}},
    {"NumericNotEquals", {Numeric, Equals, true}},
    {"NumericLessThan", {Numeric, Less}},
    {"NumericLessThanEquals", {Numeric, AtMost}},
    {"NumericGreaterThan", {Numeric, Greater}},
    {"NumericGreaterThanEquals", {Numeric, AtLeast}},
    {"DateEquals", {Date, Equals}},
    {"DateNotEquals", {Date, Equals, true}},
    {"DateLessThan", {Date, Less}},
    {"DateLessThanEquals", {Date, AtMost}},
    {"DateGreaterThan", {Date, Greater}},
    {"DateGreaterThanEquals", {Date, AtLeast}},
    {"IpAddress", {Ip, Equals}},
    {"NotIpAddress", {Ip, Equals, true}},
    {"Bool", {Bool, EqualsIgnoreCase}},
    {"BinaryEquals", {Binary, Equals}},
    {"Null", {Null, EqualsIgnoreCase}},
}};

}  // namespace

std::optional<Operator> parse_operator(std::string_view name) {
  auto qualifier = Operator::Qualifier::None;
  if (istarts_with(name, "ForAllValues:")) qualifier = Operator::Qualifier::ForAllValues;
  if (istarts_with(name, "ForAnyValue:")) qualifier = Operator::Qualifier::ForAnyValue;
  if (qualifier != Operator::Qualifier::None) name = after(name, ":");
  const bool if_exists = name.ends_with("IfExists");
  if (if_exists) name.remove_suffix(std::string_view("IfExists").size());
  const Named* found = find_first(kOperators, [&](const Named& n) { return n.name == name; });
  if (found == nullptr || (found->op.family == Null && if_exists)) return std::nullopt;
  return Operator{found->op.family, found->op.test, found->op.negated, qualifier, if_exists};
}

std::vector<std::string_view> operator_names() {
  std::vector<std::string_view> names;
  names.reserve(kOperators.size());
  for (const Named& named : kOperators) names.push_back(named.name);
  return names;
}

}  // namespace rolecall
