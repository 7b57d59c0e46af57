// A `Stack` is the common form that all infrastructure formats are converted to: a list of typed
// resources with evaluated properties. Types use Terraform's names, while properties keep the names
// of their own format.

#pragma once

#include <functional>

#include "rolecall/import/import.h"
#include "values.h"

namespace rolecall {

/// The format that declared a resource. It decides how property names are spelled in messages, and
/// some defaults.
enum class Dialect : uint8_t { Terraform, Pulumi, CloudFormation, Cdk };

/// What an importer knows about a resource besides its properties. Annotations are separate from
/// properties so that the user's code cannot set them. rules/modules/index.yaml explains how a
/// module summary sets them.
struct Annotations {
  bool deployed = false;         // the values were read back from AWS, which has accepted them
  bool role_is_unknown = false;  // a plan does not say which of its roles this attaches to

  std::string_view builtin_policy;  // the name of a policy that the user did not write
  std::string_view workload;        // the workload that a module creates this role for
  std::string_view mode;            // that workload's mode
  Value spelling;                   // maps Terraform's property names to the user's
  std::string_view made_by;         // why an access entry exists that the user did not declare
  bool creator_gets_entry = false;  // the cluster's creator gets an ordinary access entry
  Value group_tags;                 // extra tags for a node group's Auto Scaling group

  // For an Auto Scaling group whose launch template the module summary leaves out.
  Value node_role;
  std::string_view ami_type;
  bool admitted = false;  // the module or eksctl gives `node_role` access to the cluster
};

/// One instance of a resource.
struct Declaration {
  std::string_view type;  // empty if it matters only for the policies that it may hold
  std::string address;    // such as module.eks.aws_iam_role.this[0]
  Value properties;
  Span span;
  Dialect dialect = Dialect::Terraform;
  Truth exists = Truth::Yes;  // `No` if disabled; its policies are still checked
  /// Set if a plan replaces the resource: the properties that force the replacement.
  std::optional<std::vector<std::string>> replaced_for;
  std::string shown_as;  // the name to show in reports, if not `address`
  Annotations annotations;

  // Set only in an exact evaluation.
  std::string_view full_type;  // as rules/access.yaml names it, whether it is mapped or not
  std::string provider;        // empty for the default one
  std::string guard;           // see model/holder.h
};

/// Everything that one root module, template, program, plan or state declares.
struct Stack {
  std::vector<Declaration> declarations;
  Values strays;         // other values that may hold policies, such as locals, by name
  AwsLocation location;  // region and account may be symbols
  Value default_tags;    // the AWS provider's default_tags
  Gaps gaps;
  Values unread_inputs;    // the values that are passed to code that was not read
  bool generated = false;  // tool output, such as a plan, so not the place to make a change

  /// Records a gap for a module, nested stack or component whose code was not read, and keeps the
  /// inputs that are passed to it.
  void add_unread_call(Gap::Kind kind, Span span, std::string address, const Value& inputs);
  /// Where a provider's resources are. Any but the default one may be in another account.
  AwsLocation location_of(std::string_view provider) const;
};

/// Completes a location. A missing partition is inferred from the region, and an unknown region or
/// account becomes a symbol with the given name.
AwsLocation location_for(AwsLocation given, std::string_view region_name,
                         std::string_view account_name);

/// Whether `Mapper` reads resources of this Terraform type.
bool is_mapped(std::string_view type);

/// Computes the attributes that AWS derives from a resource's properties, such as a role's ARN from
/// its name and path.
struct Derivation {
  std::string_view type;
  std::string_view address;
  std::function<Value(std::string_view name)> setting;  // looks up a property; missing if unset
  const AwsLocation& location;
  ValueArena& arena;
  Span span;

  /// The attribute `name`, or a missing value if it is not one that can be derived.
  Value attribute(std::string_view name) const;
};

/// The IAM policy that an `aws_iam_policy_document` describes.
Value policy_document(const Value& settings, Span span, ValueArena& arena);

/// Adds the stack to the model. After an exact evaluation, that includes its holders.
void map_stack(const Stack& stack, ValueArena& arena, Model& model);

}  // namespace rolecall
