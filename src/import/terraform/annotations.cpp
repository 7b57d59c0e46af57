// Reads the `rolecall` blocks in our module summaries. rules/modules/index.yaml lists their keys.

#include "evaluator.h"
#include "rolecall/text/strings.h"

namespace rolecall::terraform {

const hcl::Block* Instance::annotation_block(const Thing& thing) const {
  const auto is_ours = [](const hcl::Block& inner) { return inner.type == "rolecall"; };
  return is_stock_ ? find_first(thing.block->blocks, is_ours) : nullptr;
}

Value Instance::annotation(Thing& thing, std::string_view name) {
  const hcl::Block* block = annotation_block(thing);
  const hcl::Attribute* attribute = block == nullptr ? nullptr : block->find(name);
  return attribute == nullptr ? Value() : evaluate(attribute->value, &thing.names);
}

Annotations Instance::annotations_of(Thing& thing) {
  if (annotation_block(thing) == nullptr) return {};
  const auto text = [&](std::string_view name) {
    const Value value = annotation(thing, name);
    return value.is_string() ? value.text : std::string_view();
  };
  const auto flag = [&](std::string_view name) {
    return truth_of(annotation(thing, name)) != Truth::No;
  };
  return {.builtin_policy = text("builtin_policy"),
          .workload = text("workload"),
          .mode = text("mode"),
          .unsummarised = annotation(thing, "unsummarised"),
          .spelling = annotation(thing, "spelling"),
          .made_by = text("made_by"),
          .creator_gets_entry = flag("creator_gets_entry"),
          .group_tags = annotation(thing, "group_tags"),
          .node_role = annotation(thing, "node_role"),
          .ami_type = text("ami_type"),
          .admitted = flag("admitted")};
}

}  // namespace rolecall::terraform
