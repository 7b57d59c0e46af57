// Matches each part of a statement (action, resource, principal, conditions) against a request. The
// result is `Maybe` where it depends on an unknown value. These functions have no side effects.

#pragma once

#include "rolecall/eval/request.h"
#include "rolecall/policy/policy.h"
#include "rolecall/text/truth.h"

namespace rolecall {

/// The operand's text with its policy variables filled in from `context`. Returns nothing if a
/// variable has neither a single value nor a default. `globs` escapes wildcards in the values.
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

/// How specifically a resource policy names the caller: by account, by role, or as the exact caller
/// (which `*` counts as). The more specific, the fewer other layers must also allow the request.
enum class Naming : uint8_t { None, Account, Role, Caller };

struct PrincipalMatch {
  Truth matches = Truth::No;
  Naming naming = Naming::None;
};

PrincipalMatch principal_matches(const Statement& statement, const Request& request,
                                 bool has_boundary = false);

/// Whether the statement's action, resource and conditions all match; its principal is not checked.
/// `failed` gets the condition that failed or is undecided, if one decided the result.
Truth statement_applies(const Statement& statement, const Request& request,
                        const Condition** failed = nullptr);

/// The account id in a principal's ARN. Empty if the principal is not an ARN.
std::string_view account_of(std::string_view principal);

}  // namespace rolecall
