// Guesses a file's format before it is parsed, and decides what to do if it does not parse.

#pragma once

#include "rolecall/import/import.h"

namespace rolecall {

/// Whether the file's name contains .yaml or .yml, as in `values.yaml.tpl`.
bool named_yaml(std::string_view path);
/// Whether to parse the file as JSON rather than as YAML.
bool is_read_as_json(const Source& source);
/// Whether the text shows signs of an IAM policy. It need not parse.
bool shows_policy(std::string_view text);
/// Whether a .hcl file is Terragrunt's, and not a lock file, a test or another tool's.
bool is_terragrunt(const Source& source);
/// Whether YAML text is worth parsing. Most large YAML files are manifests unrelated to IAM.
bool yaml_matters(std::string_view text);

/// Decides whether a file that does not parse is reported as a syntax error, skipped with a reason
/// (an unrendered template, for example), or ignored as unrelated to IAM.
Imported unparsed(const Source& source, const SyntaxError& error, bool expected);

}  // namespace rolecall
