// Converts a `Stack` into the model's roles, clusters, node pools and gaps. All infrastructure
// formats share this one mapper.

#pragma once

#include <map>
#include <set>

#include "stack.h"

namespace rolecall {

/// Helm values by dotted path, as `--set` spells it but without backslash escapes.
using ChartValues = std::map<std::string, Value>;
/// The values of a `helm_release` with these properties.
ChartValues chart_values(const Value& settings);

/// Whether the ARN is that of a policy that AWS manages.
inline bool is_aws_arn(std::string_view arn) { return arn.contains(":iam::aws:policy/"); }

class Mapper {
 public:
  Mapper(const Stack& stack, ValueArena& arena, Model& model);
  void run();

  /// The text of an attribute that AWS derives, such as "name" or "arn". See `Derivation`.
  std::string derived(const Declaration& of, std::string_view attribute) const;
  /// Adds the policy in `value` to the model, once. Returns null if it holds no readable policy.
  const Policy* document(const Value& value, Document::Use use, const Declaration* holder);
  /// The Kubernetes objects that a resource makes. One that cannot be read is an unknown.
  Values manifests_of(const Declaration& declaration);

 private:
  /// The declarations of one type, except those that are disabled (as by `count = 0`).
  std::span<const Declaration* const> all(std::string_view type) const;
  /// Makes an `Attribute` from a property's value. `name` is in snake case, and is respelled for
  /// the declaration's format. If the property is not set, the result has the default `otherwise`
  /// and points at `holder`, or else at the declaration.
  static Attribute attribute(const Declaration& of, const Value& value, std::string_view name,
                             std::string_view otherwise = {}, Span holder = {});

  // map_gaps.cpp
  void add_handovers(const Value& input);
  void map_gaps();

  // map_roles.cpp
  void add_managed_policy(const Declaration& policy);
  void add_role(const Declaration& declaration);
  /// Calls `change` with each role that `references` names. A role that is declared elsewhere is
  /// first added to the model, with a gap.
  void for_roles(const Declaration& of, const Value& references,
                 const std::function<void(Role&)>& change);
  void add_inline(Role& role, const Value& value, const Declaration& holder);
  void map_roles();
  /// Searches `value` for policies that are not in the model yet, and adds them as loose documents.
  void add_stray(const Value& value, const Declaration* holder, size_t depth = 0);

  // map_attachments.cpp
  /// Adds the managed policy `arn` to `layer` of the role, or records a gap if it cannot be read.
  void attach(Role& role, const Value& arn, Policies& layer);
  /// The stack's own policy with this ARN. Null if there is none, or if it cannot be read.
  const Policy* own_policy(std::string_view arn) const;
  /// Reports a policy ARN that is malformed, misspelled or in the wrong partition.
  void check_attachment(const Value& arn);

  // map_nodes.cpp
  /// Reads tags from a map or a key-value list. Sets `partial` if there may be further, unknown
  /// tags.
  static std::vector<Tag> tags_of(const Value& tags, bool& partial);
  void add_node_group(const Declaration& group);
  std::string role_of_profile(const Value& profile) const;
  void mark_lone_instances();
  std::string role_of_group(const Declaration& group) const;
  void add_scaling_group(const Declaration& group);
  void map_nodes();

  // map_access.cpp
  void add_cluster(const Declaration& declaration);
  void add_entry(const Declaration& declaration);
  void add_association(const Declaration& declaration);
  void map_access();

  // map_kubernetes.cpp
  void add_manifests(const Declaration& declaration);
  void add_release(const Declaration& release);
  void map_kubernetes();

  const Stack& stack_;
  ValueArena& arena_;
  Model& model_;
  std::map<std::string_view, std::vector<const Declaration*>> by_type_;
  std::map<const void*, const Policy*> documents_;  // by `identity_of` their value
  std::set<const void*> statements_;                // those in `documents_`, by identity
  /// The stack's own managed policies by name, each with its ARN. One that cannot be read is null.
  std::multimap<std::string, std::pair<std::string, const Policy*>, std::less<>> managed_;
  std::map<std::string, const Policy*, std::less<>> aws_managed_;
  std::set<std::pair<const Source*, uint32_t>> checked_;  // positions of ARNs already checked
};

}  // namespace rolecall
