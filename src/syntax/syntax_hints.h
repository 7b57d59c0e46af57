// Errors that the JSON, YAML and HCL parsers share: hints for text that was pasted or saved
// wrongly, and a size limit.

#pragma once

#include "rolecall/syntax/value.h"

namespace rolecall {

/// The error for a parse that stopped at `offset`. Its message is `cause`, unless the text shows a
/// likelier one, such as a curly quote or a merge conflict. `language` is the format's name.
SyntaxError syntax_error_at(const Source& source, size_t offset, std::string_view language,
                            const std::string& cause);

/// Throws `LimitError` if the text has so many lines or commas that its values could fill the
/// memory.
void limit_values(const Source& source);

}  // namespace rolecall
