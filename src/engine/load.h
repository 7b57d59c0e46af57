#pragma once

#include "rolecall/engine/check.h"
#include "rolecall/eval/compare.h"

namespace rolecall {

/// With its roles, if it declares any. `source` must outlive a `SyntaxError`, which is thrown if it
/// does not parse.
Estate load_alone(const SourcePtr& source, const Surroundings& surroundings,
                  const CheckOptions& options);

/// Throws `Error` if any policy does not parse, or breaks the grammar.
void require_sound(const Estate& estate);

/// Whether the two have the same policies, and none changes but by gaining these actions.
bool changes_only(const Estate& before, const Estate& after, const std::set<std::string>& gains);

}  // namespace rolecall
