#pragma once

// The columns that `terraform fmt` lines up, and the comments, in HCL text.

#include <string>
#include <string_view>
#include <vector>

namespace rolecall {

bool is_hcl_path(std::string_view path);

/// With the equals signs of neighbouring lines lined up, and then their comments. The text starts
/// at `column` of its first line, counted from 0.
std::string with_columns_aligned(std::string_view text, size_t column);

/// Of a comment that takes several lines, the first.
std::vector<std::string_view> hcl_comments(std::string_view text);

}  // namespace rolecall
