// Distinguishes an unrendered Helm, Go, Jinja or Terraform template from a file that is broken.

#pragma once

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Whether template tags explain why `source` does not parse: either a tag is outside all strings,
/// or the parser stopped (at `error`) inside a tag. Any other tag within a string is plain text.
bool needs_rendering(const Source& source, Span error);

/// Whether JSON text has a template tag outside its strings.
bool has_tag_between_json_values(std::string_view text);

/// Thrown when a policy inside a string does not parse because it has unrendered template tags.
struct UnrenderedPolicy : SyntaxError {
  using SyntaxError::SyntaxError;
};

}  // namespace rolecall
