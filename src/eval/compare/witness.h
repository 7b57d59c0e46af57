// Helps to turn the solver's result into a witness: a concrete, realistic request that shows a
// difference between two policies.

#pragma once

#include "solver.h"

namespace rolecall::compare_detail {

/// Values worth trying for the variables in a goal, the likeliest first. `guess` is a request
/// that meets the goal for some unknown values of them.
std::vector<Binding> bindings_to_try(const Goal& goal, const Request& guess);

/// Resources that look more like real ones than `found` does, then `found` itself.
std::vector<std::string> lifelike_resources(const Statement& allow, std::string_view action,
                                            const std::string& found);

/// The placeholders and variables in a goal, for a message.
std::vector<std::string> unknowns_in(const Goal& goal);

}  // namespace rolecall::compare_detail
