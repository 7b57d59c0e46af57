// The entry points of the importers. They detect a file's format from its name and content, and add
// what the file describes to a `Model`.

#pragma once

#include <optional>

#include "rolecall/import/workspace.h"
#include "rolecall/model/model.h"

namespace rolecall {

/// The outcome of `import_file`. All fields are unset if the file was read, or is irrelevant.
struct Imported {
  std::string skipped;                  // why a file that may hold a policy was not read
  bool is_wrong_output = false;         // skipped as an unreadable form of plan, such as binary
  std::optional<SyntaxError> fault;     // set if a policy or template does not parse
  bool is_policy_by_name_only = false;  // `fault` is for an empty file named like *policy*.json
};

/// Adds one file to the model; for a Terraform file, its whole module. Set `expected` if the user
/// says that the file is a policy, so that any syntax error in it is returned as `fault`. Throws
/// `Error` if the file is over a limit.
Imported import_file(const SourcePtr& source, Model& model, bool expected = false,
                     const Workspace& workspace = {});

/// Imports only a file's Kubernetes manifests, as evidence for checking other files. A syntax error
/// is recorded as a gap.
void import_manifests(const SourcePtr& source, Model& model);
/// A quick text search for signs of an IRSA annotation, a node class or aws-auth.
bool may_hold_manifest(std::string_view text);

/// Links each declared role to its service accounts and its cluster. Call it after all imports.
void connect(Model& model);

/// Whether the text shows signs of a policy or of another supported format. It need not parse.
bool shows_known_format(std::string_view text);
/// False if the extension rules the file out, as .go or .png does.
bool may_hold_policy(std::string_view path);
/// Whether the extension is that of JSON, YAML, Terraform or a template. For other files, use
/// `start_looks_relevant`.
bool has_policy_extension(std::string_view path);
/// Whether a file's first bytes look like JSON, a binary Terraform plan or a supported format.
bool start_looks_relevant(std::string_view start);
/// A quick text search for signs that importing the file would read others.
bool may_load_other_files(const Source& source);
/// Whether the path ends in .tf, .tofu, .tf.json or .tofu.json.
bool is_terraform_code(std::string_view path);
/// Whether the path ends in .tfvars or .tfvars.json.
bool is_terraform_input(std::string_view path);

/// Whether the file may give access in a form that is not read, such as a CDK program or a script
/// that calls `aws iam`. The first function is a quick test, by name alone.
bool may_give_access_unread(std::string_view name);
bool gives_access_unread(const Source& source);
/// Records for `diff` that a whole file could not be read, with the reason.
void add_unread_file(const Source& source, std::string_view why, Model& model);
/// The names that a Terraform variable file sets; nothing if it does not parse.
std::optional<std::vector<std::string>> variables_set_by(const SourcePtr& source);

/// Imports a file and returns its policies. Throws `Error` if it has none, or if it has a syntax
/// error or a policy grammar error.
Policies import_policies(const SourcePtr& source, Model& model, const Workspace& workspace = {});

/// Adds an AWS managed policy from the catalog, given its name or ARN. Returns null if there is no
/// such policy. Findings in it point at `attachment`.
const Policy* import_managed_policy(std::string_view name, Span attachment, Model& model);

/// Imports a file given by `--resources`. Throws `Error` if it is in none of the documented
/// formats.
void import_resources(const SourcePtr& source, Model& model);

}  // namespace rolecall
