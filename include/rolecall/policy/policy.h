// A parsed IAM policy. Its views and pointers refer to the `Source` that it was read from. A
// "symbol" is an unknown part of a string, such as an unfilled placeholder: see text/symbol.h.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rolecall/catalog/tables.h"
#include "rolecall/policy/operator.h"
#include "rolecall/syntax/value.h"

namespace rolecall {

/// An IAM policy variable: `${key}` or `${key, 'fallback'}`. The symbol `mark` stands for it in its
/// operand's text.
struct Variable {
  std::string_view mark;
  std::string_view key;
  std::optional<std::string_view> fallback;
};

/// A resource, a principal or a condition's value.
struct Operand {
  const Value* node = nullptr;
  std::string_view text;  // ready to match: a short ARN is padded, `${*}` is a literal
  std::span<const Variable> variables;
};

/// One entry of Action or NotAction, such as `ec2:Describe*`.
struct ActionPattern {
  const Value* node = nullptr;
  std::string_view text;
  bool exact = false;  // no wildcard and no symbol
  /// The catalog's actions that it could match. If `exact`, there is one or none.
  std::span<const catalog::Action> candidates;

  /// Whether it matches `action` for certain.
  bool covers(const catalog::Action& action) const {
    return &action >= candidates.data() && &action < candidates.data() + candidates.size() &&
           (exact || matches(action));
  }
  bool matches(const catalog::Action& action) const;
  /// Whether it is `*` or `service:*`, which say nothing about what a policy is for.
  bool is_blanket() const { return text == "*" || text.ends_with(":*"); }
};

/// Whether a pattern covers catalogued reads, catalogued writes, both or neither.
struct AccessMix {
  bool reads = false;
  bool writes = false;
};
AccessMix access_of(const ActionPattern& pattern);

struct Principal {
  enum class Type : uint8_t { Aws, Service, Federated, CanonicalUser };
  Type type = Type::Aws;
  Operand id;
};

/// One condition key under one operator, with the values that it is compared to.
struct Condition {
  /// The operator's entry in Condition, such as `"StringEquals": {...}`.
  const Value* block = nullptr;
  /// The key's entry in `block`.
  const Value* node = nullptr;
  Operator op;
  std::string_view key;
  std::vector<Operand> values;
};

/// A statement's Action, Resource or Principal; if `negated`, its NotAction and so on.
template <typename Item>
struct Element {
  const Value* node = nullptr;  // null if the statement lacks it
  bool negated = false;
  std::vector<Item> items;
};

struct Statement {
  const Value* node = nullptr;
  std::string_view sid;
  bool allows = true;
  /// The Effect, or part of the Condition block, is an unknown value.
  bool uncertain = false;
  Element<ActionPattern> actions;
  Element<Operand> resources;
  Element<Principal> principals;
  std::vector<Condition> conditions;

  bool covers(const catalog::Action& action) const;
  /// The entry of Action that covers `action`, preferring an exact name to a wildcard. Null if
  /// there is none, or if the statement uses NotAction.
  const ActionPattern* pattern_for(const catalog::Action& action) const;
  /// Where a finding about `action` should point: its entry, or else the Action or NotAction key.
  Span span_for(const catalog::Action* action) const;
  /// Whether Resource is missing or holds `*`.
  bool on_every_resource() const;
};

/// A violation of IAM's policy grammar, for which IAM would reject the policy.
struct GrammarError {
  /// `Blank`: an element is empty because the variable that fills it was not given a value.
  enum class Kind : uint8_t { Grammar, DuplicateKey, Blank };
  Kind kind = Kind::Grammar;
  Span span;
  std::string message;
  Span first;  // for a duplicate key, its earlier occurrence
};

struct Policy {
  enum class Kind : uint8_t { Identity, Trust, Resource };

  const Value* node = nullptr;
  Kind kind = Kind::Identity;  // a boundary and an SCP look like an identity policy
  /// Whether `${...}` is a policy variable. It is plain text under Version 2008-10-17, which is
  /// also the default.
  bool expands_variables = false;
  /// It was computed from infrastructure code, whose variables may have other values elsewhere.
  bool evaluated = false;
  bool partial = false;  // some statements are unknown, or too broken to read
  std::vector<Statement> statements;
  std::vector<GrammarError> faults;
  /// The symbol of each unfilled placeholder, and where it is first used.
  std::vector<std::pair<std::string_view, Span>> placeholders;

  /// Where a finding about a missing statement should point: the Statement key, or else the start.
  Span anchor() const;
};

/// Reads as much as it can, and lists grammar errors in `faults`. `document` must outlive the
/// policy.
Policy read_policy(const Value& document);

/// The number of characters that count towards IAM's size limits: all but white space. A symbol
/// counts as one character. If `generous`, it counts as a long name, or as a long ARN when it
/// starts a string.
size_t policy_size(const Value& document, bool generous = false);

/// IAM's size limits, in the characters that `policy_size` counts.
constexpr size_t kLargestManagedPolicy = 6144;
constexpr size_t kLargestInlinePolicies = 10240;
constexpr size_t kLargestGroupPolicies = 5120;
constexpr size_t kLargestUserPolicies = 2048;
constexpr size_t kLargestTrustPolicy = 2048;

}  // namespace rolecall
