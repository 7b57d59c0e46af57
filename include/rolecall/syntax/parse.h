// Parses JSON and YAML text into `Value` trees. The parsers throw `SyntaxError`.

#pragma once

#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall {

Value parse_json(const Source& source);

/// JSON, or a template for it in which a placeholder such as `${arns}` stands for a whole value.
Value parse_json_template(const Source& source);

/// One value per document, with aliases and merge keys resolved.
std::vector<Value> parse_yaml(const Source& source);

/// Whether `text` starts as JSON does.
bool looks_like_json(std::string_view text);

/// Parses a file that configures rolecall, such as a profile, which holds one JSON or YAML
/// document. An empty file gives an empty object. Throws an `Error` that names the file and the
/// line.
Value parse_settings(const Source& source);

}  // namespace rolecall
