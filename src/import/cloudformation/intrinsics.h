// The evaluator for CloudFormation templates. Parameters take their values from --var or the parent
// stack, or else from their defaults.

#pragma once

#include <map>

#include "../stack/stack.h"

namespace rolecall {

/// One template being evaluated. Each nested stack has its own.
class Template {
 public:
  /// `prefix` is prepended to resource addresses. `arguments` holds the parameters' values: a
  /// nested stack's Parameters, or the --var options for the root.
  Template(const Value& root, std::string prefix, const Value& arguments, const Template* parent,
           const Workspace& workspace, Stack& stack, ValueArena& arena, Model& model);

  /// Adds its resources, and those of its nested stacks, to the stack.
  void declare();

 private:
  // cloudformation.cpp: resources.
  /// One entry of the template's Resources section.
  struct Entry {
    const Value* node = nullptr;
    std::string_view type;
    std::string address;
    /// The properties evaluated so far. One that is in progress is unknown, which breaks cycles.
    std::map<std::string, Value, std::less<>> settings;
    std::unique_ptr<Template> nested;
    bool tried_nested = false;
  };

  static const Value& written_settings(const Entry& entry);
  Value setting(Entry& entry, std::string_view name);
  Value attribute(std::string_view id, std::string_view name, Span span);
  Value reference(std::string_view name, Span span);
  Value parameter(const Value& declared, Span span);
  Template* nested_stack(Entry& entry);
  /// What an attribute that only the deployment knows depends on.
  Value origin_of(Entry& entry, std::string_view name);
  /// Evaluates a resource's properties. Unless it is `mapped`, a check needs only its policies.
  Values settings_of(Entry& entry, bool mapped);
  void declare_one(Entry& entry);
  void declare_macros();
  void fault(Span span, std::string message);

  // intrinsics.cpp: expressions.
  Value evaluate(const Value& node);
  Value container(const Value& node);
  Value call(std::string_view function, const Value& argument, Span span);
  Value substitute(const Value& argument, Span span);
  Value join(const Value& separator, const Value& list, Span span);
  /// Evaluates Fn::FindInMap. Returns a missing value if the entry cannot be determined.
  Value find_in_map(const Value& arguments) const;
  Value split_text(const Value& separator, const Value& text, Span span);
  Truth condition(const Value& node);
  Truth named_condition(std::string_view name, Span span);
  /// The guard (see model/holder.h) for a condition that cannot be decided. Empty unless the
  /// evaluation is exact.
  std::string guard_of(std::string_view condition, bool holds = true);
  /// Adds what the conditions that `node` names, and the files that it includes, depend on.
  void add_dependencies(const Value& node, Values& inputs);
  /// The unknown result of a macro's call, such as Fn::ForEach or Fn::Transform, in a member.
  Value unread_call(const Value& member);
  Value undecided_if(const Value& argument, Span span);
  /// The unknown result of a call. `written` is the argument as written, and `given` is its value.
  Value unknown_call(std::string_view function, const Value& written, const Value& given,
                     Span span);

  const Value& root_;
  std::string prefix_;
  Value arguments_;
  const Template* parent_;
  const Workspace& workspace_;
  Stack& stack_;
  ValueArena& arena_;
  Model& model_;
  std::map<std::string_view, Entry> entries_;
  std::map<std::string_view, Truth> conditions_;
  std::map<std::string_view, Value> condition_values_;
  std::string guard_;  // what the existence of this nested stack depends on
  size_t depth_ = 0;
  bool in_condition_ = false;
};

}  // namespace rolecall
