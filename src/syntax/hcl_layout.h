#pragma once

// The layout that `terraform fmt` gives to HCL text, and the comments in it.

#include <string_view>
#include <vector>

#include "rolecall/syntax/source.h"

namespace rolecall {

bool is_hcl_path(std::string_view path);

/// `edit`, with its lines indented and their equals signs and comments lined up. It grows to its
/// whole block if that moves a column of the lines around it.
Edit formatted(const Source& source, const Edit& edit);

/// Of a comment that takes several lines, the first.
std::vector<std::string_view> hcl_comments(std::string_view text);

}  // namespace rolecall
