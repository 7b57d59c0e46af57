// Reads the `rolecall` blocks in module summaries into `Annotations`. rules/modules/index.yaml
// lists their keys.

#include "evaluator.h"
#include "rolecall/text/strings.h"

namespace rolecall::terraform {

const hcl::Block* ModuleInstance::annotation_block(const ResourceInstance& resource) const {
  const auto is_ours = [](const hcl::Block& inner) { return inner.type == "rolecall"; };
  return is_summary_ ? find_first(resource.block->blocks, is_ours) : nullptr;
}

Value ModuleInstance::annotation(ResourceInstance& resource, std::string_view name) {
  const hcl::Block* block = annotation_block(resource);
  const hcl::Attribute* attribute = block == nullptr ? nullptr : block->find(name);
  return attribute == nullptr ? Value() : evaluate(attribute->value, &resource.names);
}

Annotations ModuleInstance::annotations_of(ResourceInstance& resource) {
  if (annotation_block(resource) == nullptr) return {};
  const auto text = [&](std::string_view name) {
    const Value value = annotation(resource, name);
    return value.is_string() ? value.text : std::string_view();
  };
  const auto flag = [&](std::string_view name) {
    return truth_of(annotation(resource, name)) != Truth::No;
  };
  return {.builtin_policy = text("builtin_policy"),
          .workload = text("workload"),
          .mode = text("mode"),

          .spelling = annotation(resource, "spelling"),
          .made_by = text("made_by"),
          .creator_gets_entry = flag("creator_gets_entry"),
          .group_tags = annotation(resource, "group_tags"),
          .node_role = annotation(resource, "node_role"),
          .ami_type = text("ami_type"),
          .admitted = flag("admitted")};
}

}  // namespace rolecall::terraform
