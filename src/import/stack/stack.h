#pragma once

// What every infrastructure format is brought to: a list of typed resources with evaluated
// properties. Types have Terraform's names; properties keep their format's own.

#include <functional>

#include "rolecall/import/import.h"
#include "values.h"

namespace rolecall {

enum class Dialect : uint8_t { Terraform, Pulumi, CloudFormation, Cdk };

/// What an importer knows of a resource beyond its properties. They are kept apart from the
/// properties, so the user's code cannot set them. rules/modules/index.yaml says how a module
/// summary sets them.
struct Annotations {
  bool deployed = false;         // the values were read back from AWS, which has accepted them
  bool role_is_unknown = false;  // a plan does not say which of its roles this attaches to

  std::string_view builtin_policy;  // the name of a policy that the user did not write
  std::string_view workload;        // that a role is made for
  std::string_view mode;            // of that workload
  Value unsummarised;               // a role's policies that the summary does not spell out
  Value spelling;                   // the user's name for each property, by Terraform's
  std::string_view made_by;         // why an access entry exists that the user did not declare
  bool creator_gets_entry = false;  // a cluster's creator is admitted by an ordinary access entry
  Value group_tags;                 // that a node group's Auto Scaling group gets as well

  // Of an Auto Scaling group whose launch template is not described.
  Value node_role;
  std::string_view ami_type;
  bool admitted = false;  // the tool lets its role into the cluster
};

/// One instance of a resource.
struct Declaration {
  std::string_view type;  // empty if it matters only for the policies that it may hold
  std::string address;    // as the user knows it
  Value properties;
  Span span;
  Dialect dialect = Dialect::Terraform;
  Truth exists = Truth::Yes;  // the policies of one that is switched off are still checked
  std::optional<std::vector<std::string>> replaced_for;  // the settings, if a plan replaces it
  std::string shown_as;                                  // if not its address
  Annotations annotations;
};

struct Stack {
  std::vector<Declaration> declarations;
  Values strays;         // further values that may hold policies
  AwsLocation location;  // region and account may be symbols
  Value default_tags;
  Gaps gaps;
  Values unread_inputs;    // the values that are passed to code that was not read
  bool generated = false;  // by a tool, so not the place to make a change

  /// Records a module, nested stack or component whose code was not read, with all that it gets.
  void add_unread_call(Gap::Kind kind, Span span, std::string address, const Value& inputs);
};

/// With the partition settled, and symbols for an unknown region and account.
AwsLocation location_for(AwsLocation given, std::string_view region_name,
                         std::string_view account_name);

/// Whether the mapping reads resources of this type.
bool is_mapped(std::string_view type);

/// What AWS makes of a resource's settings, such as a role's ARN.
struct Derivation {
  std::string_view type;
  std::string_view address;
  std::function<Value(std::string_view name)> setting;  // missing if it is not set
  const AwsLocation& location;
  ValueArena& arena;
  Span span;

  /// Missing if `name` is not derived.
  Value attribute(std::string_view name) const;
};

/// The IAM policy that an `aws_iam_policy_document` describes.
Value policy_document(const Value& settings, Span span, ValueArena& arena);

/// Adds the stack to the model.
void map_stack(const Stack& stack, ValueArena& arena, Model& model);

}  // namespace rolecall
