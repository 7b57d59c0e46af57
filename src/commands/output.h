// Helpers for `split` and `generate`. They parse their own output, so that proofs and size remarks
// apply to the text that the user gets.

#pragma once

#include "rolecall/model/model.h"

namespace rolecall {

/// Parses generated policy text into `model`, which owns the result. Throws `Error`.
const Policy* parse_again(const std::string& text, Model& model);

/// Adds a remark if the policy exceeds IAM's size limits. The remark calls it `name`.
void remark_on_size(const Policy& policy, std::string_view name, std::vector<std::string>& remarks);

}  // namespace rolecall
