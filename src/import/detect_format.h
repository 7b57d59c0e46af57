#pragma once

#include "rolecall/import/import.h"

namespace rolecall {

bool named_yaml(std::string_view path);
/// Else it is read as YAML.
bool is_read_as_json(const Source& source);
/// The marks of a policy, in text that need not parse.
bool shows_policy(std::string_view text);
/// Large YAML files are mostly manifests that say nothing about IAM; they need no parsing.
bool yaml_matters(std::string_view text);

/// Whether a file that does not parse is a fault, is skipped, or is none of our business.
Imported unparsed(const Source& source, const SyntaxError& error, bool expected);

}  // namespace rolecall
