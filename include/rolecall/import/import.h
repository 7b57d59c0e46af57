#pragma once

// Tells what a file is by its content, and adds what it describes to a `Model`.

#include <optional>

#include "rolecall/import/workspace.h"
#include "rolecall/model/model.h"

namespace rolecall {

struct Imported {
  std::string skipped;               // why a file that may hold a policy was not read
  bool is_wrong_output = false;      // it is skipped as a plan in a form that cannot be read
  std::optional<SyntaxError> fault;  // a policy or a template that does not parse
  bool is_ours_by_name = false;      // only its name suggests that it should hold a policy
};

/// A Terraform file brings its whole module. `expected`: the user says that it is a policy, so any
/// syntax error in it is a fault. Throws `Error` if the file is over a limit.
Imported import_file(const SourcePtr& source, Model& model, bool expected = false,
                     const Workspace& workspace = {});

/// Only the Kubernetes manifests in a file, as evidence.
void import_manifests(const SourcePtr& source, Model& model);
bool may_hold_manifest(std::string_view text);

/// Once all is imported, gives each declared role its service accounts and its cluster.
void connect(Model& model);

/// Whether text, which need not parse, has the marks of a policy or of a format that we read.
bool shows_known_format(std::string_view text);
/// Whether a file's name leaves a chance that it is of interest.
bool may_hold_policy(std::string_view path);
/// Whether its name promises a format that can hold a policy. If not, only its start can tell.
bool has_policy_extension(std::string_view path);
bool starts_promisingly(std::string_view start);
bool is_terraform_code(std::string_view path);
bool is_terraform_input(std::string_view path);

/// The policies of a file that must hold at least one, free of faults. Throws `Error`.
Policies import_policies(const SourcePtr& source, Model& model, const Workspace& workspace = {});

/// One of AWS's managed policies, by its name or ARN; null if there is no such. Findings in it
/// point at `attachment`.
const Policy* import_managed_policy(std::string_view name, Span attachment, Model& model);

/// A file given by `--resources`. Throws `Error` if it has none of the documented shapes.
void import_resources(const SourcePtr& source, Model& model);

}  // namespace rolecall
