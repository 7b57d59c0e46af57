// A lazy, static evaluator for Terraform code. Nothing is executed, and what the source does not
// determine becomes an unknown value. An evaluation error is a missing `Value`, which propagates
// until `try` or `can` handles it.

#pragma once

#include <unordered_map>

#include "../stack/stack.h"
#include "module.h"

namespace rolecall::terraform {

class ModuleInstance;

/// A linked list of the names in scope, as bound by a loop, a dynamic block or a template.
struct Names {
  std::string_view name;
  Value value;
  const Names* outer = nullptr;
};

/// One instance of a resource, a data source or a module call. Expressions refer to it through
/// `handle`, an unknown value, and its attributes are evaluated on demand.
struct ResourceInstance {
  ModuleInstance* owner = nullptr;
  const hcl::Block* block = nullptr;
  std::string address;
  Names names;  // `each` or `count`
  Truth exists = Truth::Yes;
  std::string guard;  // in an exact evaluation, what its existence depends on
  Value handle;
  /// The arguments evaluated so far. An entry is empty while its evaluation is in progress.
  std::map<std::string_view, std::optional<Value>> settings;
  std::optional<Value> document;    // cached, for an aws_iam_policy_document
  ModuleInstance* child = nullptr;  // for a module call, the called module
  bool tried_child = false;
  bool harmless = false;  // a call to a module known not to affect roles or clusters
  std::string type;       // for a module call, its type in rules/access.yaml
};

/// The state that is shared by a root module and all the modules that it calls.
struct Evaluation {
  const Workspace& workspace;
  Model& model;
  ValueArena arena;
  Stack stack;
  std::map<Path, Module> modules;
  std::deque<ResourceInstance> resources;
  std::vector<std::unique_ptr<ModuleInstance>> instances;
  std::unordered_map<std::string_view, ResourceInstance*> by_handle;
  std::map<Path, SourcePtr> files;
  Path root_folder;
  size_t depth = 0;
  const Names* names = nullptr;  // those in scope for the current expression
  /// In an exact evaluation: the unknowns on which it depends whether the current expression fails,
  /// as `var.unknown.x` may. `try` and `can` need them.
  Values may_fail_on;
  bool has_unread_variables = false;  // a variable file could not be read
};

/// One instance of a module: its code together with the values of its variables.
class ModuleInstance {
 public:
  /// `call` is null for the root. `inputs` holds the root's variables, or a module summary's extra
  /// ones, such as `release`. `anchor` is set for foreign code (see `is_third_party`), and is the
  /// place in the user's code where its findings are shown.
  ModuleInstance(Evaluation& run, const Module& module, ResourceInstance* call, Value inputs,
                 Span anchor = {});

  /// Adds its resources, and those of the modules that it calls, to the stack.
  void declare();
  /// Takes the region and the default tags from the provider's block.
  void read_provider();
  /// Evaluates even the code that no policy depends on, so that `Model::picks` records every lookup
  /// by position. See positions.cpp.
  void evaluate_everything();
  /// Declares a .hcl file as a whole, if it is Terragrunt's.
  void declare_terragrunt();
  Value evaluate(const hcl::Expression& node, const Names* names);

 private:
  using Expression = hcl::Expression;
  /// A callback for `for_each`. `guard` is empty unless the item may not exist.
  using Visit = std::function<void(const Value& key, const Value& value, const std::string& guard)>;

  /// The instances that a block's `count` or `for_each` produces.
  struct Expansion {
    std::vector<ResourceInstance*> resources;
    std::optional<Value> value;  // empty while it is being evaluated
  };

  // expressions.cpp
  Value dispatch(const Expression& node, const Names* names);
  /// Evaluates an item of a collection. In the user's code, the result takes the span of `node`.
  Value item(const Expression& node, const Names* names);
  Value text(const Expression& node, const Names* names);
  Value object(const Expression& node, const Names* names);
  Value tuple(const Expression& node, const Names* names);
  Value loop(const Expression& node, const Value& collection, const Names* names);
  Value repetition(const Expression& node, const Value& collection, const Names* names);
  Value splat(const Expression& node, const Names* names);
  Value conditional(const Expression& node, const Names* names);
  Value binary(const Expression& node, const Names* names);
  /// The unknown result of `node`, named after its source text. `inputs` are any other values that
  /// the result depends on.
  Value unknown_for(const Expression& node, Values inputs = {});
  /// The guard for an unknown condition. Only an exact evaluation needs to tell guards apart.
  std::string guard_for(const Value& condition, bool holds = true);
  Value lookup(const Value& collection, const Value& key, Span span);
  /// Visits each item. An unknown collection is visited once, with an unknown key and value.
  /// Returns false if `collection` is not a collection.
  bool for_each(const Value& collection, const Visit& visit);

  // calls.cpp
  Value call(const Expression& node, const Names* names);
  /// Calls a function that needs only its arguments' values.
  Value pure_call(const Expression& node, const Values& arguments);
  /// Returns `unknown`, and notes that what gave it may fail instead.
  Value fallible(const Value& unknown);
  Value attempt(const Expression& node, const Names* names);
  /// Calls a function that exists only in module summaries. Returns a missing value for other
  /// names.
  Value summary_call(std::string_view name, const Value& argument, Span span);
  Value file_call(std::string_view name, const Values& arguments, Span span);
  /// Evaluates a template. Returns a missing value if that fails.
  Value render(const Source& source, const Value& variables);
  SourcePtr load(std::string_view path);

  // references.cpp
  /// A path in Terraform's spelling: no trailing slash, and "." for the root module.
  Value path_value(std::string_view path, Span span);
  /// Resolves a reference such as `var.x`, `local.x`, `aws_iam_role.x` or a loop's variable.
  /// Returns nothing for any other expression.
  std::optional<Value> root_reference(const Expression& node, const Names* names);
  /// Caches the result of `compute` in `slot`. A slot that is empty but not new is still being
  /// computed, so that is reported as a reference cycle.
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
  /// Evaluates a `count` or `for_each`. If that fails, the result is unknown.
  Value repetitions(const Expression& node, const std::string& name, const Names* names);
  Value instances_of(const std::string& address, const hcl::Block& block, Expansion& into);
  /// Adds the instance for one key and value of a `count` or `for_each`, and returns its handle.
  Value add_keyed(const std::string& address, const hcl::Block& block,
                  const std::pair<Value, Value>& each, Truth exists, const std::string& guard,
                  Expansion& into);
  /// The one instance of a block without `count` or `for_each`; null if `enabled` turns it off.
  Value single_instance(const std::string& address, const hcl::Block& block, Expansion& into);
  void add_dynamic_blocks(const hcl::Block& block, const Names* names, Values& all);
  ResourceInstance& add_resource(const std::string& address, const hcl::Block& block, Names names,
                                 Truth exists, const std::string& guard, Expansion& into);
  Value setting(ResourceInstance& resource, std::string_view name);
  Value blocks_named(const hcl::Block& parent, std::string_view type, const Names* names);
  Value body(const hcl::Block& block, const Names* names);
  /// Evaluates a resource's arguments. If `all` is false, only those that may hold a policy.
  Value settings(ResourceInstance& resource, bool all);
  Value document(ResourceInstance& resource);

  // children.cpp
  ModuleInstance* child_of(ResourceInstance& call);
  const Module* find_module(ResourceInstance& call, const ModuleSource& source);
  void declare_call(ResourceInstance& resource);

  /// Records a gap. In foreign code, the gap is shown at the user's module call.
  void add_gap(Gap::Kind kind, Span span, std::string what);
  /// Copies `value`, replacing each span in foreign code with `anchor`.
  Value adopt(const Value& value, Span anchor);

  // exact_unknowns.cpp
  /// The unknown result of `node`, with a hash of its code and of each value that it refers to.
  Value exact_unknown(const Expression& node, const Names* names);
  void add_dependencies(const Expression& node, const Names* names, std::string& code,
                        Values& inputs);
  /// The text of each file that a call such as `file` or `fileset` may read.
  void add_files_read(const Expression& call, const Names* names, Values& inputs);
  /// `value`, with each resource in it replaced by an unknown that depends on its arguments.
  Value without_handles(const Value& value);
  bool holds_handle(const Value& value) const;
  /// What an attribute that only the provider knows depends on.
  Value origin_of(ResourceInstance& resource, std::string_view attribute);
  /// The guard of a block that is off by default in a reusable module, where callers may turn it
  /// on. Empty if they cannot, or if the evaluation is not exact.
  std::string guard_of_disabled(const Expression& repetitions, const Names* names);

  // exact_declarations.cpp
  /// The address that an instance has on the new side of a comparison.
  std::string aligned_address(std::string address) const;
  /// The provider configuration that a resource uses, such as "aws.prod"; empty for a default one.
  std::string provider_of(const ResourceInstance& resource) const;
  std::string provider_named(std::string_view name) const;
  /// Adds a declaration that matters only to `diff`.
  void declare_for_diff(std::string_view type, std::string address, const Value& properties,
                        Span span, const std::string& guard = {});
  /// Declares the module's providers and unreadable files, and records its `moved` blocks.
  void declare_surroundings();
  void declare_inputs(ResourceInstance& call, const ModuleInstance* child);

  // annotations.cpp
  /// A resource's `rolecall` block. Null unless this module is a module summary.
  const hcl::Block* annotation_block(const ResourceInstance& resource) const;
  /// One attribute of that block; missing if it is not set.
  Value annotation(ResourceInstance& resource, std::string_view name);
  Annotations annotations_of(ResourceInstance& resource);

  // positions.cpp
  /// Returns `result`, which `node` took from `collection`. When a fix is being verified, also
  /// records it in `Model::picks` if it was selected by position.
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
  bool reusable_;    // not a root module, but checked on its own, so its callers are unknown
  bool is_summary_;  // a module summary, from rules/modules/
  std::map<std::string, std::optional<Value>, std::less<>> variables_;
  std::map<std::string_view, std::optional<Value>> locals_;
  std::map<std::string_view, std::optional<Value>> outputs_;
  std::map<const hcl::Block*, Expansion> expansions_;
};

/// Whether the expression is worth evaluating in search of a policy.
bool may_make_policy(const hcl::Expression& node);

template <typename Compute>
Value ModuleInstance::once(std::optional<Value>& slot, bool is_new, Span span,
                           const Compute& compute) {
  if (slot) return *slot;
  if (is_new) {
    // A named value that fails is an error of its own, which no `try` around a use of it catches.
    const size_t outer = run_.may_fail_on.size();
    slot = compute();
    run_.may_fail_on.resize(outer);
    return *slot;
  }
  if (!is_third_party(span))
    run_.model.diagnostics.push_back(
        {"invalid-template", span, "this value is part of a reference cycle"});
  return arena_.unknown("cycle", span);
}

}  // namespace rolecall::terraform
