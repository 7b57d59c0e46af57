#pragma once

// What every parser says of text that was pasted or saved wrongly, or is too large.

#include "rolecall/syntax/value.h"

namespace rolecall {

/// The error for a parse that stopped at `offset`. It has `cause` unless the text shows a better
/// one. `language` is the format's name.
SyntaxError stopped_at(const Source& source, size_t offset, std::string_view language,
                       const std::string& cause);

/// Throws `LimitError` before a parser fills the memory with tiny values.
void limit_values(const Source& source);

}  // namespace rolecall
