// The semantics of IAM's condition operators, wildcards, policy variables and Principal element,
// extended to strings with unknown parts (symbols).

#include "rolecall/eval/match.h"

#include "rolecall/eval/scalars.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

using Family = Operator::Family;
using Qualifier = Operator::Qualifier;

/// `Maybe` becomes `No` where symbols are known to differ from everything else.
Truth settled(Truth result, const Context& context) {
  return result == Truth::Maybe && context.distinct_symbols ? Truth::No : result;
}

Truth equal(std::string_view a, std::string_view b, Case letters) {
  if (letters == Case::Ignore ? iequals(a, b) : a == b) return Truth::Yes;
  return has_symbol(a) || has_symbol(b) ? match(escaped(a), b, letters) : Truth::No;
}

Truth arn_like(std::string_view pattern, std::string_view text) {
  const auto wanted = split_arn(pattern);
  const auto given = split_arn(text);
  if (!wanted) return match(pattern, text);
  if (!given) return has_symbol(text) ? Truth::Maybe : Truth::No;
  Truth result = Truth::Yes;
  for (const auto field : {&Arn::scheme, &Arn::partition, &Arn::service, &Arn::region,
                           &Arn::account, &Arn::resource}) {
    result = result & match((*wanted).*field, (*given).*field);
  }
  return result;
}

bool compares(Operator::Test test, std::optional<double> given, std::optional<double> limit) {
  if (!given || !limit) return false;
  switch (test) {
    case Operator::Test::Less: return *given < *limit;
    case Operator::Test::AtMost: return *given <= *limit;
    case Operator::Test::Greater: return *given > *limit;
    case Operator::Test::AtLeast: return *given >= *limit;
    default: return *given == *limit;
  }
}

Truth fits(Operator op, std::string_view wanted, std::string_view given) {
  if (op.family == Family::Arn) return arn_like(wanted, given);
  if (op.test == Operator::Test::Like) return match(wanted, given);
  if (op.test == Operator::Test::EqualsIgnoreCase) return equal(wanted, given, Case::Ignore);
  if (op.family == Family::String || op.family == Family::Binary) {
    return equal(wanted, given, Case::Sensitive);
  }
  if (has_symbol(wanted) || has_symbol(given)) return Truth::Maybe;
  if (op.family == Family::Ip) {
    const auto range = parse_addresses(wanted);
    const auto address = parse_addresses(given);
    return truth(range && address && range->holds(*address));
  }
  const auto parse = op.family == Family::Date ? parse_date : parse_number;
  return truth(compares(op.test, parse(given), parse(wanted)));
}

Truth operand_fits(Operator op, const Operand& operand, std::string_view given,
                   const Context& context) {
  if (operand.variables.empty()) return settled(fits(op, operand.text, given), context);
  const auto wanted = expand(operand, context, op.test == Operator::Test::Like);
  return wanted ? settled(fits(op, *wanted, given), context) : Truth::No;
}

/// Evaluates a condition whose key is not in the context. If its name or an entry's has a symbol,
/// as in `aws:ResourceTag/${CLUSTER}`, the two may still be the same key.
Truth holds_for_lookalikes(const Condition& condition, const Context& context) {
  const Truth absent = values_pass(condition, {}, context);
  if (context.distinct_symbols) return absent;
  for (const Context::Entry& entry : context.entries) {
    if (equal(condition.key, entry.key, Case::Ignore) == Truth::Maybe &&
        values_pass(condition, entry.values, context) != absent) {
      return Truth::Maybe;
    }
  }
  return absent;
}

PrincipalMatch names_caller(const Principal& named, std::string_view caller) {
  const std::string_view id = named.id.text;
  if (id == "*" && named.type == Principal::Type::Aws) return {Truth::Yes, Naming::Caller};
  const auto own = split_arn(caller);
  const bool is_aws = own && !own->resource.contains("-provider/");
  if (is_aws != (named.type == Principal::Type::Aws)) return {};
  if (id == "*") {
    const bool is_service =
        caller.contains(".amazonaws.") && !own && !caller.starts_with("cognito-identity.");
    return {truth(is_service == (named.type == Principal::Type::Service)), Naming::Caller};
  }
  if (!is_aws) return {equal(id, caller, Case::Sensitive), Naming::Caller};
  const auto arn = split_arn(id);
  if (!arn) return {equal(id, own->account, Case::Sensitive), Naming::Account};
  const Truth same_account = equal(arn->partition, own->partition, Case::Sensitive) &
                             equal(arn->account, own->account, Case::Sensitive);
  if (id == caller) {
    return {Truth::Yes, arn->resource.starts_with("role/") ? Naming::Role : Naming::Caller};
  }
  if (arn->resource == "root") return {same_account, Naming::Account};
  if (arn->resource.starts_with("role/") && own->resource.starts_with("assumed-role/")) {
    // A session's ARN has the role's name without its path.
    const std::string_view role = before(after(own->resource, "/"), "/");
    return {same_account & equal(after_last(arn->resource, '/'), role, Case::Sensitive),
            Naming::Role};
  }
  return {equal(id, caller, Case::Sensitive), Naming::Caller};
}

}  // namespace

std::string_view account_of(std::string_view principal) {
  const auto arn = split_arn(principal);
  return arn ? arn->account : std::string_view();
}

std::optional<std::string> expand(const Operand& operand, const Context& context, bool globs) {
  std::string text(operand.text);
  for (const Variable& variable : operand.variables) {
    const Context::Entry* entry = context.find(variable.key);
    std::optional<std::string_view> value = variable.fallback;
    if (entry != nullptr && entry->values.size() == 1) {
      value = entry->values[0];
    } else if (entry == nullptr && context.is_open && context.is_open(variable.key)) {
      continue;  // it stays a symbol
    }
    if (!value) return std::nullopt;
    text = replace_all(text, variable.mark, globs ? escaped(*value) : std::string(*value));
  }
  return text;
}

Truth action_matches(const Statement& statement, std::string_view action) {
  const Truth listed = any(statement.actions.items, [&](const ActionPattern& pattern) {
    return pattern.exact ? truth(iequals(pattern.text, action))
                         : match(pattern.text, action, Case::Ignore);
  });
  return statement.actions.negated ? ~listed : listed;
}

Truth resource_matches(const Statement& statement, std::string_view resource,
                       const Context& context) {
  if (statement.resources.node == nullptr)
    return Truth::Yes;  // the resource that it is attached to
  const Truth listed = any(statement.resources.items, [&](const Operand& pattern) {
    return operand_fits({Family::String, Operator::Test::Like}, pattern, resource, context);
  });
  return statement.resources.negated ? ~listed : listed;
}

Truth value_passes(const Condition& condition, std::string_view value, const Context& context) {
  const Truth listed = any(condition.values, [&](const Operand& operand) {
    return operand_fits(condition.op, operand, value, context);
  });
  return condition.op.negated ? ~listed : listed;
}

Truth values_pass(const Condition& condition, std::span<const std::string> values,
                  const Context& context) {
  const Operator op = condition.op;
  if (op.family == Family::Null) {
    return value_passes(condition, values.empty() ? "true" : "false", context);
  }
  const auto passes = [&](const std::string& value) {
    return value_passes(condition, value, context);
  };
  switch (op.qualifier) {
    case Qualifier::ForAllValues:
      return values.size() == 1 && values[0].empty() ? Truth::Yes : all(values, passes);
    case Qualifier::ForAnyValue: return any(values, passes);
    default:
      if (values.empty()) return truth(op.if_exists || op.negated);
      return values.size() == 1 ? passes(values[0]) : Truth::No;
  }
}

Truth condition_holds(const Condition& condition, const Context& context) {
  if (const Context::Entry* entry = context.find(condition.key)) {
    return values_pass(condition, entry->values, context);
  }
  if (context.is_open && context.is_open(condition.key)) return Truth::Maybe;
  return holds_for_lookalikes(condition, context);
}

bool holds_when_absent(const Condition& condition) {
  return values_pass(condition, {}, {}) != Truth::No;
}

PrincipalMatch principal_matches(const Statement& statement, const Request& request,
                                 bool has_boundary) {
  if (statement.principals.node == nullptr) return {Truth::Yes, Naming::Caller};
  PrincipalMatch best;
  Truth account_listed = truth(account_of(request.principal).empty());
  Truth caller_listed = Truth::No;
  for (const Principal& named : statement.principals.items) {
    PrincipalMatch one = names_caller(named, request.principal);
    one.matches = settled(one.matches, request.context);
    if (std::pair(one.matches, one.naming) > std::pair(best.matches, best.naming)) best = one;
    const bool whole_account = named.id.text == "*" || named.id.text.ends_with(":root");
    if (one.naming == Naming::Account || whole_account)
      account_listed = account_listed | one.matches;
    if (one.naming != Naming::Account) caller_listed = caller_listed | one.matches;
  }
  if (!statement.principals.negated) return best;
  if (statement.allows) return {~best.matches, Naming::Caller};
  // A Deny with NotPrincipal exempts a caller only if both it and its account are listed, and it
  // has no permissions boundary.
  return {~(account_listed & caller_listed & truth(!has_boundary)), Naming::Caller};
}

Truth statement_applies(const Statement& statement, const Request& request,
                        const Condition** failed) {
  Truth result = action_matches(statement, request.action);
  if (result == Truth::No) return result;
  result = result & resource_matches(statement, request.resource, request.context);
  for (const Condition& condition : statement.conditions) {
    if (result == Truth::No) break;
    const Truth holds = condition_holds(condition, request.context);
    if (holds < result && failed != nullptr) *failed = &condition;
    result = result & holds;
  }
  return statement.uncertain ? result & Truth::Maybe : result;
}

}  // namespace rolecall
