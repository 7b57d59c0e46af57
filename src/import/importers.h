#pragma once

// One function for each format. Those that make a stack throw `Error` past a limit.

#include "rolecall/import/import.h"

namespace rolecall {

/// Adds every policy in `root`: the document itself, or those nested in it at any depth.
void import_documents(const Value& root, Model& model);
bool is_policy(const Value& node, bool at_top);
/// JSON text, which IAM's API also URL-encodes. Throws `SyntaxError`.
Value parse_held_policy(const Value& string);

/// Adds what a Kubernetes manifest says about roles.
void import_manifest(const Value& root, Model& model);

void import_cloudformation(const Value& root, const Workspace& workspace, Model& model);
void import_eksctl(const Value& root, const Workspace& workspace, Model& model);
void import_plan(const Value& root, const Workspace& workspace, Model& model);
void import_pulumi_program(const Value& root, const Workspace& workspace, Model& model);
void import_pulumi_states(const Value& root, const Workspace& workspace, Model& model);
void import_account(const Value& root, const Workspace& workspace, Model& model);
/// The module that `file` is part of.
void import_terraform(const SourcePtr& file, const Workspace& workspace, Model& model);

/// A source that holds no text, only the memory of what is evaluated for `file`.
const Source& scratch_for(const Source& file, Model& model);

}  // namespace rolecall
