#pragma once

// Which of a module's values Terraform keeps out of its own output, and so we keep out of ours.

#include "module.h"

namespace rolecall::terraform {

/// Whether a variable or an output is sensitive or ephemeral. Terraform takes any constant that
/// converts to a Boolean, so whatever is not plainly false counts.
bool is_sensitive(const hcl::Block& block);

/// Whether rules/sensitive-attributes.yaml lists the attribute of this type of resource.
bool is_sensitive_attribute(std::string_view type, std::string_view name);

/// Marks each place where the module spells out such a value, so that no report quotes it.
void mark_secrets(const Module& module);
/// The same for the arguments of a call, where `called` takes them as sensitive.
void mark_secrets(const hcl::Block& call, const Module& called);

}  // namespace rolecall::terraform
