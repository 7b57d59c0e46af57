#pragma once

// A policy that we wrote is read back, so that what is said of it is true of its text.

#include "rolecall/model/model.h"

namespace rolecall {

/// Throws `Error`.
const Policy* parse_again(const std::string& text, Model& model);

/// Adds a remark if it is over IAM's limits. `name` is what to call it.
void remark_on_size(const Policy& policy, std::string_view name, std::vector<std::string>& remarks);

}  // namespace rolecall
