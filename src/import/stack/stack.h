#pragma once

// What every infrastructure format is brought to: a list of typed resources with evaluated
// properties. Types have Terraform's names; properties keep their format's own.

#include <functional>

#include "rolecall/import/import.h"
#include "values.h"

namespace rolecall {

enum class Dialect : uint8_t { Terraform, Pulumi, CloudFormation, Cdk };

struct Declaration {
  std::string_view type;  // empty if it matters only for the policies that it may hold
  std::string address;    // as the user knows it
  Value properties;
  Span span;
  Dialect dialect = Dialect::Terraform;
  Truth exists = Truth::Yes;  // the policies of one that is switched off are still checked
  std::optional<std::vector<std::string>> replaced_for;  // the settings, if a plan replaces it
  std::string shown_as;                                  // if not its address
  std::string_view workload;  // that a role serves; only our own descriptions of modules set it
};

struct Stack {
  std::vector<Declaration> declarations;
  Values strays;  // further values that may hold policies
  Scope scope;    // region and account may be symbols
  Value default_tags;
  std::string foreign_inputs;  // all that is passed to code that was not read
  bool closed = true;          // no resource is declared where it cannot be seen
  bool extensible = false;     // others may attach policies to its roles
  bool incomplete = false;     // a file did not parse
  bool generated = false;      // by a tool, so not the place to make a change
};

/// With the partition settled, and symbols for an unknown region and account.
Scope scope_for(Scope given, std::string_view region_name, std::string_view account_name);

/// Whether the mapping reads resources of this type.
bool is_mapped(std::string_view type);

/// What AWS makes of a resource's settings, such as a role's ARN.
struct Derivation {
  std::string_view type;
  std::string_view address;
  std::function<Value(std::string_view name)> setting;  // missing if it is not set
  const Scope& scope;
  Maker& maker;
  Span span;

  /// Missing if `name` is not derived.
  Value attribute(std::string_view name) const;
};

/// The IAM policy that an `aws_iam_policy_document` describes.
Value policy_document(const Value& settings, Span span, Maker& maker);

/// Adds the stack to the estate.
void map_stack(const Stack& stack, Maker& maker, Estate& estate);

}  // namespace rolecall
