// IAM's condition operators, such as `StringEquals` and `ArnLike`, and the parser for their names.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace rolecall {

/// A condition operator such as `ForAnyValue:StringNotLikeIfExists`, taken apart.
struct Operator {
  enum class Family : uint8_t { String, Arn, Numeric, Date, Ip, Bool, Binary, Null };
  enum class Test : uint8_t { Equals, EqualsIgnoreCase, Like, Less, AtMost, Greater, AtLeast };
  enum class Qualifier : uint8_t { None, ForAllValues, ForAnyValue };

  Family family = Family::String;
  Test test = Test::Equals;
  bool negated = false;
  Qualifier qualifier = Qualifier::None;
  bool if_exists = false;

  bool operator==(const Operator&) const = default;
};

/// Returns nothing if `name` is not one of IAM's operators.
std::optional<Operator> parse_operator(std::string_view name);

/// The name of every operator, without a `ForAllValues:` or `ForAnyValue:` prefix or `IfExists`.
std::vector<std::string_view> operator_names();

}  // namespace rolecall
