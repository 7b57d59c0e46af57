// The importer for each input format. Those that build a `Stack` throw `Error` if the input is over
// a limit.

#pragma once

#include "rolecall/import/import.h"

namespace rolecall {

/// Adds every policy in `root`: the document itself, or those nested in it at any depth.
void import_documents(const Value& root, Model& model);
/// Whether `node` is an IAM policy. With `at_top`, for a whole document, the test is looser: a
/// single statement or a list of statements also counts.
bool is_policy(const Value& node, bool at_top);
/// Parses a string's content as JSON, which may be URL-encoded as IAM's API returns it. Throws
/// `SyntaxError`.
Value parse_held_policy(const Value& string);

/// Adds what a Kubernetes manifest says about roles.
void import_manifest(const Value& root, Model& model);

void import_cloudformation(const Value& root, const Workspace& workspace, Model& model);
void import_eksctl(const Value& root, const Workspace& workspace, Model& model);
void import_plan(const Value& root, const Workspace& workspace, Model& model);
void import_pulumi_program(const Value& root, const Workspace& workspace, Model& model);
void import_pulumi_states(const Value& root, const Workspace& workspace, Model& model);
void import_account(const Value& root, const Workspace& workspace, Model& model);
/// Imports the whole module that `file` belongs to. A .hcl file is imported on its own.
void import_terraform(const SourcePtr& file, const Workspace& workspace, Model& model);

/// Adds an empty `Source` to the model, to own the memory of the values evaluated for `file`.
const Source& scratch_for(const Source& file, Model& model);

}  // namespace rolecall
