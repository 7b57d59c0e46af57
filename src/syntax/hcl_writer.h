// Writes a changed policy back to Terraform's `aws_iam_policy_document` data source.

#pragma once

#include "rolecall/syntax/editable_value.h"

namespace rolecall {

/// The new text of the `aws_iam_policy_document` block that `document` comes from. Throws
/// `Uneditable`.
std::string write_policy_block(const EditableValue& document);

}  // namespace rolecall
