// Gives each unknown of an exact evaluation (see `Comparing`) a hash of all that it depends on: its
// code without layout or comments, the values that it refers to, and the files that it may read.

#include "../holders/access_rules.h"
#include "evaluator.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

/// Whether the expression is a name followed by attributes and indices, as `var.a[0].b` is.
bool is_traversal(const hcl::Expression& node) {
  using enum hcl::Expression::Kind;
  return node.kind == Variable ||
         ((node.kind == Attribute || node.kind == Index) && is_traversal(node.parts[0]));
}

/// Whether an argument goes into the name, and so the ARN, of an AWS resource.
bool is_naming_argument(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>({"bucket", "key", "path", "region"});
  return name.contains("name") || name.contains("identifier") || contains(kNames, name);
}

/// `path` as a pattern, with a wildcard for each unknown part.
std::string pattern_for_path(std::string_view path) {
  std::string pattern = escaped(path);
  for (const std::string_view mark : symbols_in(path)) pattern = replace_all(pattern, mark, "*");
  return pattern;
}

}  // namespace

bool ModuleInstance::holds_handle(const Value& value) const {
  if (const auto [inner, guard] = unguarded(value); !guard.empty()) return holds_handle(inner);
  return value.is_unknown() ? run_.by_handle.contains(value.text)
                            : std::ranges::any_of(value.items(), [&](const Value& item) {
                                return holds_handle(item);
                              });
}

Value ModuleInstance::without_handles(const Value& value) {
  if (!holds_handle(value)) return value;
  if (const auto [inner, guard] = unguarded(value); !guard.empty())
    return arena_.guarded(without_handles(inner), guard);
  Values items;
  if (!value.is_unknown()) {
    for (const Value& item : value.items()) items.push_back(without_handles(item));
    return arena_.with_items(value, items);
  }
  ResourceInstance& resource = *run_.by_handle.at(value.text);
  ModuleInstance& owner = *resource.owner;
  items = {owner.settings(resource, true),
           arena_.string(resource.guard + owner.provider_of(resource), value.span)};
  if (ModuleInstance* child =
          resource.block->type == "module" ? owner.child_of(resource) : nullptr) {
    for (const auto& [name, block] : child->module_.outputs) items.push_back(child->output(name));
  }
  Value result = in_place_of(
      value,
      arena_.hiding(resource.address, without_handles(arena_.list(items, value.span)), value.span));
  result.spread = value.spread;
  return result;
}

Value ModuleInstance::origin_of(ResourceInstance& resource, std::string_view attribute) {
  const hcl::Block& block = *resource.block;
  // The inputs of most modules are compared on their own.
  if (block.type == "module") {
    const TypeRule::Kind kind = rule_for(resource.type).kind;
    const bool is_compared = resource.child != nullptr ||
                             (kind != TypeRule::Kind::Plain && kind != TypeRule::Kind::Unrelated);
    return is_compared ? Value() : without_handles(settings(resource, true));
  }
  Values inputs = {arena_.string(provider_of(resource), block.header),
                   setting(resource, attribute)};
  if (block.type == "resource" && block.labels[0].starts_with("aws_")) {
    for (const hcl::Attribute& argument : block.attributes) {
      if (is_naming_argument(argument.name)) inputs.push_back(setting(resource, argument.name));
    }
    inputs = {arena_.object(inputs, block.header)};
  } else {
    inputs.push_back(settings(resource, true));
    if (const SourcePtr file = block.find("filename") != nullptr && block.type == "data"
                                   ? load(setting(resource, "filename").text)
                                   : nullptr)
      inputs.push_back({.kind = Value::Kind::String, .text = file->text()});
  }
  return without_handles(arena_.list(inputs, block.header));
}

void ModuleInstance::add_files_read(const Expression& call, const Names* names, Values& inputs) {
  const Value given = call.parts.empty() ? Value() : evaluate(call.parts[0], names);
  const bool only_names = call.text == "fileset";
  const std::string path = std::string(given.text) + (only_names ? "/" + symbol("any") : "");
  if (!has_symbol(path)) {
    const SourcePtr file = run_.workspace.read(run_.workspace.files.path(path, run_.root_folder));
    inputs.push_back(arena_.string(file ? stable_hash(file->text()) : "", call.span));
    return;
  }
  const std::string_view start =
      folder_of(std::string_view(path).substr(0, path.find(kSymbolLead)));
  const Path folder = run_.workspace.files.folder(start, run_.root_folder);
  const std::string pattern = pattern_for_path(std::string_view(path).substr(start.size()));
  std::string hashes;
  for (const Path& file : run_.workspace.list_below(folder)) {
    const std::string name = file.relative_to(folder);
    if (!glob(pattern, name) || is_terraform_code(name)) continue;
    const SourcePtr source = only_names ? nullptr : run_.workspace.read(file);
    arena_.spend(source ? source->text().size() / 64 : 1);
    hashes += name + (source ? stable_hash(source->text()) : "/");
  }
  inputs.push_back(arena_.string(stable_hash(hashes), call.span));
}

void ModuleInstance::add_dependencies(const Expression& node, const Names* names, std::string& code,
                                      Values& inputs) {
  using enum Expression::Kind;
  if (node.kind == Group) {
    add_dependencies(node.parts[0], names, code, inputs);
    return;
  }
  arena_.spend(8 + (node.text.size() / 8));
  if (is_traversal(node)) {
    const size_t outer = run_.may_fail_on.size();
    if (const Value value = evaluate(node, names)) {
      inputs.push_back(without_handles(value));
      inputs.append_range(std::span(run_.may_fail_on).subspan(outer));
      code += "$ ";
      return;
    }
  }
  code += format_text("({} {} {}:{} {} ", std::to_underlying(node.kind), node.expands,
                      node.text.size(), node.text, node.key_name);
  if (node.kind == Call && (node.text.starts_with("file") || node.text == "templatefile"))
    add_files_read(node, names, inputs);
  // A loop's own variables take their values from its collection, which comes first.
  const bool is_loop = node.kind == For || node.kind == Repetition;
  const Names key{node.key_name, is_loop ? arena_.unknown("key", node.span) : Value(), names};
  const Names item{node.text, is_loop ? arena_.unknown("item", node.span) : Value(), &key};
  for (const Expression& part : node.parts)
    add_dependencies(part, is_loop && &part != node.parts.data() ? &item : names, code, inputs);
  code += ')';
}

Value ModuleInstance::exact_unknown(const Expression& node, const Names* names) {
  std::string code;
  Values inputs;
  add_dependencies(node, names, code, inputs);
  // Within a splat, the element that it is applied to.
  if (names != nullptr && names->name.empty()) inputs.push_back(without_handles(names->value));
  return arena_.unknown_result(prefix_ + expression_name(node.span), code, inputs, node.span);
}

std::string ModuleInstance::guard_of_disabled(const Expression& repetitions, const Names* names) {
  const std::string_view text = repetitions.span.text();
  if (!arena_.is_exact() || !reusable_ || (!text.contains("var.") && !text.contains("local.")))
    return "";
  return guard_for(exact_unknown(repetitions, names));
}

}  // namespace rolecall::terraform
