// Prints the difference between two texts as a unified diff.

#pragma once

#include <string>
#include <string_view>

namespace rolecall {

/// The hunks of a unified diff, with `context` unchanged lines around each change.
std::string unified_hunks(std::string_view before, std::string_view after, size_t context = 3);

}  // namespace rolecall
