#pragma once

// Text to `Value`. Each parser throws `SyntaxError`.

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

/// One JSON or YAML document that configures rolecall. Throws an `Error` that gives the line.
Value parse_settings(const Source& source);

}  // namespace rolecall
