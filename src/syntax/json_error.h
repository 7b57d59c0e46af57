// Explains JSON syntax errors in plain words.

#pragma once

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Names the likely cause of a parse that stopped at `offset`, given the parser's own `report`.
SyntaxError json_error(const Source& source, size_t offset, std::string_view report);

}  // namespace rolecall
