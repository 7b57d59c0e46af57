#pragma once

// Writes changes back to Terraform's files.

#include "rolecall/syntax/draft.h"

namespace rolecall {

/// The new text of the `aws_iam_policy_document` block that `document` comes from. Throws
/// `Uneditable`.
std::string write_policy_block(const Draft& document);

/// With the equals signs of neighbouring lines lined up, as `terraform fmt` has them.
std::string with_equals_aligned(std::string_view text);

}  // namespace rolecall
