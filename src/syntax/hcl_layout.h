// Lays out edited HCL text as `terraform fmt` would, and finds the comments in HCL text.

#pragma once

#include <string_view>
#include <vector>

#include "rolecall/syntax/source.h"

namespace rolecall {

bool is_hcl_path(std::string_view path);

/// Returns `edit` with its lines indented, and their equals signs and comments aligned. If that
/// realigns neighbouring lines, the edit grows to cover its whole top-level block.
Edit formatted(const Source& source, const Edit& edit);

/// The comments in `text`. For a comment of several lines, only its first line.
std::vector<std::string_view> hcl_comments(std::string_view text);

}  // namespace rolecall
