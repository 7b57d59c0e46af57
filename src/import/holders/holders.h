// Fills `Model::holders`, which `diff` compares. Each property of a resource is either turned into
// a grant or an assignment, known to give no access, or recorded as a gap with a fingerprint.

#pragma once

#include "../stack/mapper.h"

namespace rolecall {

/// Adds to the holders of a model.
class HolderWriter {
 public:
  HolderWriter(ValueArena& arena, Model& model) : arena_(arena), model_(model) {}

  /// Finds or adds a holder. A new one is not declared, and points at `address` and `span`.
  Holder& holder(const std::string& name, std::string_view address, Span span);
  /// Adds a policy's statements as grants, and those that cannot be read as gaps.
  void add_policy(Holder& holder, Grant::Use use, const Policy& policy, const std::string& guard);
  /// Adds a policy that nothing attaches. Its kind is only a guess from its statements, which an
  /// edit may change, so all kinds are compared alike.
  void add_lone_policy(Holder& holder, const Policy& policy);
  /// Records that `value`, under `guard`, is not compared. `what` must not quote a value.
  void add_gap(Holder& holder, std::string what, const Value& value, std::string_view guard = {},
               Gap::Kind kind = Gap::Kind::Uncompared);
  /// Whether `text`, such as a role's name, is among the values of the gaps so far.
  bool is_in_a_gap(std::string_view text) const;

  /// Finds the holder for the name or ARN of a role or a user.
  using Resolve = std::function<Holder&(std::string_view kind, const Value& reference)>;
  /// Adds the access that a Kubernetes object gives, and returns whether its kind gives any. Parts
  /// that cannot be read become gaps of the holder `owner`. `provider` tells clusters apart.
  bool add_manifest(const Value& manifest, const std::string& owner, std::string_view provider,
                    const std::string& guard, const Resolve& resolve);

 private:
  void add_statement(Holder& holder, Grant::Use use, const Value& node, const Statement* read,
                     const std::string& guard);
  void add_grant(Holder& holder, Grant grant);
  void note_texts(const Value& value);

  ValueArena& arena_;
  Model& model_;
  std::set<std::string_view> gap_texts_;
};

/// The annotation that gives a role to a service account.
constexpr std::string_view kRoleAnnotation = "eks.amazonaws.com/role-arn";

/// Adds the holders of a stack that `mapper` has mapped.
void add_stack_holders(const Stack& stack, Mapper& mapper, ValueArena& arena, Model& model);

/// Adds the holders of a document that is in no format of its own, such as a policy, a manifest or
/// a chart's values. `first` is the index of its first policy among the model's documents.
void add_loose_holders(const Value& root, size_t first, ValueArena& arena, Model& model);

}  // namespace rolecall
