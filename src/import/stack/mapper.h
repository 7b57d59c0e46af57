#pragma once

// The one mapping from a stack's resources to a model.

#include <map>
#include <set>

#include "stack.h"

namespace rolecall {

class Mapper {
 public:
  Mapper(const Stack& stack, ValueArena& arena, Model& model);
  void run();

 private:
  /// Those of one type that are not switched off.
  std::span<const Declaration* const> all(std::string_view type) const;
  std::string derived(const Declaration& of, std::string_view attribute) const;
  /// `name` is in snake case.
  static Attribute attribute(const Declaration& of, const Value& value, std::string_view name,
                             std::string_view otherwise = {}, Span holder = {});

  // map_gaps.cpp
  void add_uncompared_grants();
  void add_handovers(const Value& input);
  void map_gaps();

  // map_roles.cpp
  /// Null if the value holds no policy that can be read.
  const Policy* document(const Value& value, Document::Use use, const Declaration* holder);
  void add_managed_policy(const Declaration& policy);
  void add_role(const Declaration& declaration);
  /// Calls `change` with each declared role that `references` names.
  void for_roles(const Declaration& of, const Value& references,
                 const std::function<void(Role&)>& change);
  void add_inline(Role& role, const Value& value, const Declaration& holder);
  void map_roles();
  void add_stray(const Value& value, const Declaration* holder, size_t depth = 0);

  // map_attachments.cpp
  void attach(Role& role, const Value& arn, Policies& layer);
  void check_attachment(const Value& arn);

  // map_nodes.cpp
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
  std::map<const void*, const Policy*> documents_;             // by the identity of their value
  std::set<const void*> statements_;                           // that are in a document, likewise
  std::map<std::string, const Policy*, std::less<>> managed_;  // by name; null if it cannot be read
  std::map<std::string, const Policy*, std::less<>> aws_managed_;
  std::set<std::pair<const Source*, uint32_t>> checked_;
};

}  // namespace rolecall
