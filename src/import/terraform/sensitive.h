// Finds the values in a module that Terraform treats as sensitive, so that reports never quote
// them.

#pragma once

#include "module.h"

namespace rolecall::terraform {

/// Whether a variable or an output is sensitive or ephemeral. Terraform accepts any constant that
/// converts to a Boolean, such as "true", so anything that is not clearly false counts.
bool is_sensitive(const hcl::Block& block);

/// Whether rules/sensitive-attributes.yaml lists the attribute of this type of resource.
bool is_sensitive_attribute(std::string_view type, std::string_view name);

/// Marks each literal in the module that holds a sensitive value, so that no report quotes it.
void mark_secrets(const Module& module);
/// The same for the arguments of a module call that `called` declares as sensitive variables.
void mark_secrets(const hcl::Block& call, const Module& called);

}  // namespace rolecall::terraform
