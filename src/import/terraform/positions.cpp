// Records code that picks from a list by position, such as `local.policy.Statement[1]`. A fix that
// moves statements could change what is picked, so verifying a fix evaluates all the code before
// and after it, and compares the picks.

#include "evaluator.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

bool goes_by_position(const hcl::Expression& node, const Value& collection) {
  using enum hcl::Expression::Kind;
  constexpr auto kFunctions = std::to_array<std::string_view>(
      {"element", "slice", "one", "chunklist", "zipmap", "matchkeys", "index"});
  if (node.kind == Call) return contains(kFunctions, node.text);
  return collection.is_array() && (node.kind == Index || !node.key_name.empty());
}

/// Appends a description of `value` to `text`, for hashing. It omits whole policies, which a fix is
/// meant to change and which are compared elsewhere.
void describe_pick(const Value& value, std::string& text) {
  if (value["Statement"] || value.text.contains("Statement")) return;
  text.append(display(value.key)).append("=").append(display(value.text)).append("(");
  for (const Value& item : value.items()) describe_pick(item, text);
  text += ')';
}

}  // namespace

Value ModuleInstance::note_pick(const Expression& node, const Value& collection, Value result) {
  if (!run_.workspace.for_proof || is_summary_) return result;
  // Code that reads `Statement` as a single object would break if a fix turned it into a list.
  if (result.key == "Statement" && result.is_object()) run_.model.picks.emplace("lone statement");
  if (!goes_by_position(node, collection)) return result;
  std::string text;
  describe_pick(result, text);
  arena_.spend(text.size() / 8);
  run_.model.picks.insert(stable_hash(text));
  return result;
}

void ModuleInstance::evaluate_everything() {
  if (anchor_) return;
  for (const auto& [name, attribute] : module_.locals) local(name);
  for (const auto& [name, block] : module_.outputs) output(name);
  for (const auto& [address, block] : module_.blocks) {
    for (ResourceInstance* resource : block->labels.empty() ? std::vector<ResourceInstance*>()
                                                            : expand(address, *block).resources)
      settings(*resource, true);
  }
}

}  // namespace rolecall::terraform
