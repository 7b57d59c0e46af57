#pragma once

// An IAM policy. Everything here views the `Source` that it was read from.

#include <optional>
#include <string>
#include <vector>

#include "rolecall/catalog/tables.h"
#include "rolecall/policy/operator.h"
#include "rolecall/syntax/value.h"

namespace rolecall {

/// `${key}` or `${key, 'fallback'}`. In its operand's text it is the symbol `mark`.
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

struct ActionPattern {
  const Value* node = nullptr;
  std::string_view text;
  bool exact = false;                           // no wildcard and no symbol
  std::span<const catalog::Action> candidates;  // all that it could match; if exact, one or none

  /// Whether it matches `action` for certain.
  bool covers(const catalog::Action& action) const {
    return &action >= candidates.data() && &action < candidates.data() + candidates.size() &&
           (exact || matches(action));
  }
  bool matches(const catalog::Action& action) const;
  /// `*` or `service:*`, which say nothing about what a policy is for.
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

/// One key under one operator.
struct Condition {
  const Value* block = nullptr;  // the operator's member of Condition
  const Value* node = nullptr;   // the key's member of that
  Operator op;
  std::string_view key;
  std::vector<Operand> values;
};

/// An element such as Action, or its Not twin.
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
  bool uncertain = false;  // an unknown stands for its effect or some of its conditions
  Element<ActionPattern> actions;
  Element<Operand> resources;
  Element<Principal> principals;
  std::vector<Condition> conditions;

  bool covers(const catalog::Action& action) const;
  /// The entry of Action that covers `action`, an exact one for choice; null under NotAction.
  const ActionPattern* pattern_for(const catalog::Action& action) const;
  /// Where to point for `action`: its entry, else the element's name.
  Span span_for(const catalog::Action* action) const;
  /// Whether Resource is missing or holds `*`.
  bool on_every_resource() const;
};

/// A breach of the grammar, which makes IAM refuse the policy.
struct GrammarError {
  /// `Blank`: an element is empty, as its variable was not given a value.
  enum class Kind : uint8_t { Grammar, DuplicateKey, Blank };
  Kind kind = Kind::Grammar;
  Span span;
  std::string message;
  Span first;  // of a duplicate
};

struct Policy {
  enum class Kind : uint8_t { Identity, Trust, Resource };

  const Value* node = nullptr;
  Kind kind = Kind::Identity;  // a boundary and an SCP look like an identity policy
  bool expands_variables = false;
  bool evaluated = false;  // from a template, whose variables may have other values elsewhere
  bool partial = false;    // some statements are unknown, or too broken to read
  std::vector<Statement> statements;
  std::vector<GrammarError> faults;
  std::vector<std::pair<std::string_view, Span>> placeholders;  // each symbol, at its first use

  /// Where to point for something that the policy lacks.
  Span anchor() const;
};

/// Reads what it can; the rest is in `faults`. `document` must outlive the policy.
Policy read_policy(const Value& document);

/// The characters that count towards IAM's size limits: all but white space. An unknown counts
/// as one character, or if `generous` as a long name, and at a string's start as a long ARN.
size_t policy_size(const Value& document, bool generous = false);

constexpr size_t kLargestManagedPolicy = 6144;
constexpr size_t kLargestInlinePolicies = 10240;
constexpr size_t kLargestGroupPolicies = 5120;
constexpr size_t kLargestUserPolicies = 2048;
constexpr size_t kLargestTrustPolicy = 2048;

}  // namespace rolecall
