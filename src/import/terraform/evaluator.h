#pragma once

// Evaluates Terraform lazily, as far as the source tells. Nothing is executed. An error is a
// missing value, which spreads until `try` or `can` meets it.

#include <unordered_map>

#include "../stack/stack.h"
#include "module.h"

namespace rolecall::terraform {

class Instance;

/// The names that a loop, a dynamic block or a template brings in.
struct Names {
  std::string_view name;
  Value value;
  const Names* outer = nullptr;
};

/// One instance of a resource, a data source or a module call. In an expression it is an unknown,
/// whose attributes are worked out when they are asked for.
struct ResourceInstance {
  Instance* owner = nullptr;
  const hcl::Block* block = nullptr;
  std::string address;
  Names names;  // `each` or `count`
  Truth exists = Truth::Yes;
  Value handle;
  std::map<std::string_view, std::optional<Value>> settings;  // nothing while it is being evaluated
  std::optional<Value> document;                              // of an aws_iam_policy_document
  Instance* child = nullptr;
  bool tried_child = false;
  bool harmless = false;  // a call whose code was not read, but need not be
};

/// All that the instances of one root module share.
struct Evaluation {
  const Workspace& workspace;
  Model& model;
  ValueArena arena;
  Stack stack;
  std::map<Path, Module> modules;
  std::deque<ResourceInstance> resources;
  std::vector<std::unique_ptr<Instance>> instances;
  std::unordered_map<std::string_view, ResourceInstance*> by_handle;
  std::map<Path, SourcePtr> files;
  Path root_folder;
  size_t depth = 0;
  const Names* names = nullptr;  // of the expression in hand
};

/// A module with its variables set.
class Instance {
 public:
  /// `call` is null for the root. `inputs` are the root's variables, or a stock module's extras.
  Instance(Evaluation& run, const Module& module, ResourceInstance* call, Value inputs,
           Span anchor = {});

  /// Adds its resources, and those of the modules that it calls, to the stack.
  void declare();
  /// Takes the region and the default tags from the provider's block.
  void read_provider();
  /// Also what no policy depends on, so that the model has every pick by position.
  void evaluate_everything();
  Value evaluate(const hcl::Expression& node, const Names* names);

 private:
  using Expression = hcl::Expression;
  using Visit = std::function<void(const Value& key, const Value& value, bool maybe)>;

  struct Expansion {
    std::vector<ResourceInstance*> resources;
    std::optional<Value> value;  // nothing while it is being evaluated
  };

  // expressions.cpp
  Value dispatch(const Expression& node, const Names* names);
  /// As an item of a collection, which is shown where it is written.
  Value item(const Expression& node, const Names* names);
  Value text(const Expression& node, const Names* names);
  Value object(const Expression& node, const Names* names);
  Value tuple(const Expression& node, const Names* names);
  Value loop(const Expression& node, const Value& collection, const Names* names);
  Value repetition(const Expression& node, const Value& collection, const Names* names);
  Value splat(const Expression& node, const Names* names);
  Value conditional(const Expression& node, const Names* names);
  Value binary(const Expression& node, const Names* names);
  /// Named after its code. `inputs` are what else its value depends on.
  Value unknown_for(const Expression& node, Values inputs = {});
  Value lookup(const Value& collection, const Value& key, Span span);
  /// An unknown collection is visited once. False if `collection` is none.
  bool for_each(const Value& collection, const Visit& visit);

  // calls.cpp
  Value call(const Expression& node, const Names* names);
  Value attempt(const Expression& node, const Names* names);
  /// The functions that only our own accounts of modules have. Missing for any other.
  Value summary_call(std::string_view name, const Value& argument, Span span);
  Value file_call(std::string_view name, const Values& arguments, Span span);
  SourcePtr load(std::string_view path);

  // references.cpp
  /// As Terraform spells a path: with no final slash, and "." for the root module.
  Value path_value(std::string_view path, Span span);
  /// Nothing if `node` does not start with a root such as `var` or a resource's type.
  std::optional<Value> root_reference(const Expression& node, const Names* names);
  template <typename Compute>
  Value once(std::optional<Value>& slot, bool is_new, Span span, const Compute& compute);
  Value or_default(const hcl::Block& variable, const Value& given);
  Value variable(std::string_view name, Span span);
  Value with_type(const Value& value, const Expression& type);
  Value local(std::string_view name);
  Value output(std::string_view name);
  Value attribute(ResourceInstance& resource, std::string_view name, Span span);
  Value data_attribute(ResourceInstance& resource, std::string_view name, Span span);

  // blocks.cpp
  Expansion& expand(const std::string& address, const hcl::Block& block);
  Value instances_of(const std::string& address, const hcl::Block& block, Expansion& into);
  ResourceInstance& add_resource(const std::string& address, const hcl::Block& block, Names names,
                                 Truth exists, Expansion& into);
  Value setting(ResourceInstance& resource, std::string_view name);
  Value blocks_named(const hcl::Block& parent, std::string_view type, const Names* names);
  Value body(const hcl::Block& block, const Names* names);
  /// With `all` false, only those that may hold a policy.
  Value settings(ResourceInstance& resource, bool all);
  Value document(ResourceInstance& resource);

  // children.cpp
  Instance* child_of(ResourceInstance& call);
  const Module* find_module(ResourceInstance& call, const ModuleSource& source);
  void declare_call(ResourceInstance& resource);
  void note_unused_inputs(ResourceInstance& call, const Instance& child);
  /// In code that is not the user's, the gap is shown at the call.
  void add_gap(Gap::Kind kind, Span span, std::string what, std::string_view inputs = {});
  /// Moves whatever lies in foreign code to `anchor`.
  Value adopt(const Value& value, Span anchor);

  // annotations.cpp
  /// A resource's `rolecall` block. Null unless this module is one of our summaries.
  const hcl::Block* annotation_block(const ResourceInstance& resource) const;
  /// One attribute of that block; missing if it is not set.
  Value annotation(ResourceInstance& resource, std::string_view name);
  Annotations annotations_of(ResourceInstance& resource);

  // positions.cpp
  /// Returns `result`, which `node` took from `collection`, and notes it if position decided it.
  Value note_pick(const Expression& node, const Value& collection, Value result);

  // terraform.cpp
  void declare_resource(ResourceInstance& resource);
  void add_strays();

  Evaluation& run_;
  ValueArena& arena_;
  const Module& module_;
  ResourceInstance* call_;
  Value inputs_;
  Span anchor_;  // set if the code is foreign: where its findings are shown
  std::string prefix_;
  bool reusable_;    // a module that is checked on its own, with callers unknown
  bool is_summary_;  // it is one of ours, from rules/modules/
  std::map<std::string, std::optional<Value>, std::less<>> variables_;
  std::map<std::string_view, std::optional<Value>> locals_;
  std::map<std::string_view, std::optional<Value>> outputs_;
  std::map<const hcl::Block*, Expansion> expansions_;
};

/// Whether the expression is worth evaluating in search of a policy.
bool may_make_policy(const hcl::Expression& node);

template <typename Compute>
Value Instance::once(std::optional<Value>& slot, bool is_new, Span span, const Compute& compute) {
  if (slot) return *slot;
  if (is_new) return *(slot = compute());
  if (!is_foreign(span))
    run_.model.diagnostics.push_back(
        {"invalid-template", span, "this refers to itself, by way of a cycle of references"});
  return arena_.unknown("cycle", span);
}

}  // namespace rolecall::terraform
