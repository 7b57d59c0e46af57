#pragma once

// Tells a Helm, Go, Jinja or Terraform template from a file that is simply broken.

#include "rolecall/syntax/source.h"

namespace rolecall {

/// Whether a template's tags are why `source` does not parse: one stands where a key or a value
/// should, or the parser stopped inside one, at `error`. A tag within a string is only text.
bool needs_rendering(const Source& source, Span error);

}  // namespace rolecall
