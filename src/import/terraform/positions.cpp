// Code that picks a policy's statements by their position, as `local.policy.Statement[1]` does. A
// fix that moved those statements would change what the code picks.

#include "evaluator.h"
#include "rolecall/text/strings.h"

namespace rolecall::terraform {
namespace {

using Shape = hcl::Expression::Kind;

bool is_literal_name(const hcl::Expression& node) {
  return node.kind == Shape::Text || (node.kind == Shape::Template && node.parts.size() == 1 &&
                                      node.parts[0].kind == Shape::Text);
}

/// Whether the positions in the expression's first part may decide its result.
bool goes_by_position(const hcl::Expression& node) {
  constexpr auto kFunctions =
      std::to_array<std::string_view>({"element", "slice", "one", "chunklist"});
  if (node.kind == Shape::Index) return !is_literal_name(node.parts[1]);
  if (node.kind == Shape::Call) return !node.parts.empty() && contains(kFunctions, node.text);
  return (node.kind == Shape::For || node.kind == Shape::Repetition) && !node.key_name.empty();
}

bool names_statements(const hcl::Expression& node) {
  const std::string_view code = node.span.text();
  return iends_with(code, ".statement") || code.ends_with("\"Statement\"]");
}

bool holds_statements(const Value& list) {
  return list.is_array() && std::ranges::any_of(list.items(), [](const Value& item) {
           return item["Effect"] || item["Action"];
         });
}

}  // namespace

void Instance::note_picks(const Expression& node) {
  std::string& picked = run_.estate.picked_statements;
  if (goes_by_position(node)) {
    const Value list = evaluate(node.parts[0], nullptr);
    if (holds_statements(list)) {
      picked += encode_json(list);
    } else if ((!list || list.is_unknown()) && names_statements(node.parts[0])) {
      // It may be any policy's.
      for (const auto& document : run_.estate.documents)
        picked += encode_json(*document->policy.node);
    }
  }
  // The second part of a splat has no meaning on its own.
  for (const Expression& part :
       std::span(node.parts).first(node.kind == Shape::Splat ? 1 : node.parts.size()))
    note_picks(part);
}

void Instance::note_picks(const hcl::Block& block) {
  for (const hcl::Attribute& attribute : block.attributes) note_picks(attribute.value);
  for (const hcl::Block& inner : block.blocks) note_picks(inner);
}

void Instance::note_picked_statements() {
  if (anchor_) return;
  for (const hcl::Block& file : module_.files) note_picks(file);
}

}  // namespace rolecall::terraform
