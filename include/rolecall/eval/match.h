#pragma once

// Whether each part of a statement fits a request. Pure.

#include "rolecall/eval/request.h"
#include "rolecall/policy/policy.h"
#include "rolecall/text/truth.h"

namespace rolecall {

/// The operand's text with its variables filled in; nothing if one is absent and has no fallback.
std::optional<std::string> expand(const Operand& operand, const Context& context, bool globs);

Truth action_matches(const Statement& statement, std::string_view action);
Truth resource_matches(const Statement& statement, std::string_view resource,
                       const Context& context);

/// Whether the operator, negation included, holds for one value of the request.
Truth value_passes(const Condition& condition, std::string_view value, const Context& context);
/// Whether the condition holds when its key has `values`. No values means that it is absent.
Truth values_pass(const Condition& condition, std::span<const std::string> values,
                  const Context& context);
Truth condition_holds(const Condition& condition, const Context& context);
/// Whether the condition holds for a request that lacks its key.
bool holds_when_absent(const Condition& condition);

/// How closely a resource policy names the caller. The closer, the fewer other layers matter.
enum class Naming : uint8_t { None, Account, Role, Caller };

struct PrincipalMatch {
  Truth matches = Truth::No;
  Naming naming = Naming::None;
};

PrincipalMatch principal_matches(const Statement& statement, const Request& request,
                                 bool has_boundary = false);

/// All of the above. `failed` gets the condition that did not hold, if one decided the result.
Truth statement_applies(const Statement& statement, const Request& request,
                        const Condition** failed = nullptr);

/// The account of a principal's ARN, or nothing.
std::string_view account_of(std::string_view principal);

}  // namespace rolecall
