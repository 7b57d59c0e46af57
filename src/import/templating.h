#pragma once

// Tells a Helm, Go, Jinja or Terraform template from a file that is simply broken.

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Whether a template's tags are why `source` does not parse: one stands outside every string, or
/// the parser stopped inside one, at `error`. A tag within a string is only text.
bool needs_rendering(const Source& source, Span error);

/// Whether JSON text has a tag outside its strings.
bool has_tag_between_json_values(std::string_view text);

/// A policy that a string holds does not parse, because the file around it is a template.
struct UnrenderedPolicy : SyntaxError {
  using SyntaxError::SyntaxError;
};

}  // namespace rolecall
