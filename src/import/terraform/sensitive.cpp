// Marks secret literals: those in sensitive variables and outputs, inside `sensitive()`, and in the
// attributes that rules/sensitive-attributes.yaml lists.

#include "sensitive.h"

#include <array>

#include "rolecall/syntax/builtin.h"
#include "rolecall/syntax/excerpt.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"

namespace rolecall::terraform {
namespace {

/// The patterns for sensitive attributes, indexed by the last byte of their literal suffix. The
/// lookup must be fast, because it runs on every attribute in a module.
struct AttributePatterns {
  AttributePatterns() {
    for (const Value& pattern : builtin_document("sensitive-attributes.yaml").items()) {
      const std::string_view ending = pattern.text.substr(pattern.text.find_last_of("*.") + 1);
      by_last_byte[static_cast<unsigned char>(ending.back())].emplace_back(ending, pattern.text);
    }
  }
  std::array<std::vector<std::pair<std::string_view, std::string_view>>, 256> by_last_byte;
};

bool is_plainly_false(const hcl::Expression& node) {
  using enum hcl::Expression::Kind;
  if (node.kind == Group || node.kind == Template)
    return node.parts.size() == 1 && is_plainly_false(node.parts[0]);
  return node.kind == Null || (node.parts.empty() && (node.text == "false" || node.text == "0"));
}

/// Marks the literals in `node` that are secret: all of them, or those inside `sensitive()`.
void mark_literals(const hcl::Expression& node, bool is_secret) {
  using enum hcl::Expression::Kind;
  if (is_secret && (node.kind == Text || node.kind == Number) && !node.text.empty())
    mark_secret(node.span);
  const bool hides = node.kind == Call && after_last(node.text, ':') == "sensitive";
  for (const hcl::Expression& part : node.parts) {
    mark_literals(part, is_secret || hides);
    if (node.kind == Index) is_secret = false;  // in `secret[key]`, the key is not secret
  }
}

void mark_block(const hcl::Block& block, std::string_view type, bool is_secret, bool has_calls) {
  for (const hcl::Attribute& attribute : block.attributes) {
    const bool holds_secret = is_secret || is_sensitive_attribute(type, attribute.name);
    if (holds_secret || has_calls) mark_literals(attribute.value, holds_secret);
  }
  for (const hcl::Block& inner : block.blocks)
    mark_block(inner, type, is_secret || is_sensitive_attribute(type, inner.type), has_calls);
}

}  // namespace

bool is_sensitive(const hcl::Block& block) {
  return std::ranges::any_of(block.attributes, [](const hcl::Attribute& attribute) {
    return (attribute.name == "sensitive" || attribute.name == "ephemeral") &&
           !is_plainly_false(attribute.value);
  });
}

bool is_sensitive_attribute(std::string_view type, std::string_view name) {
  static const AttributePatterns patterns;
  const auto fits = [&](const auto& entry) {
    return name.ends_with(entry.first) &&
           glob(entry.second, std::string(type).append(".").append(name));
  };
  return !name.empty() &&
         std::ranges::any_of(patterns.by_last_byte[static_cast<unsigned char>(name.back())], fits);
}

void mark_secrets(const Module& module) {
  for (const hcl::Block& file : module.files) {
    const bool has_calls = file.span.text().contains("sensitive");
    for (const hcl::Block& block : file.blocks) {
      mark_block(block, block.labels.empty() ? block.type : block.labels[0], false, has_calls);
      if (block.labels.empty() || (block.type != "variable" && block.type != "output")) continue;
      // An override file may set either the value or `sensitive`, so test the merged block.
      const auto& merged = block.type == "variable" ? module.variables : module.outputs;
      const hcl::Attribute* value = block.find(block.type == "variable" ? "default" : "value");
      if (value != nullptr && is_sensitive(*merged.at(block.labels.back())))
        mark_literals(value->value, true);
    }
  }
}

void mark_secrets(const hcl::Block& call, const Module& called) {
  for (const hcl::Attribute& argument : call.attributes) {
    const auto variable = called.variables.find(argument.name);
    if (variable != called.variables.end() && is_sensitive(*variable->second))
      mark_literals(argument.value, true);
  }
}

}  // namespace rolecall::terraform
