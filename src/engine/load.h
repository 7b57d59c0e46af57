#pragma once

#include "files.h"

namespace rolecall {

/// With its roles, if it declares any. `source` must outlive a `SyntaxError`, which is thrown if it
/// does not parse.
Estate load_alone(const SourcePtr& source, const Surroundings& surroundings,
                  const CheckOptions& options, Purpose purpose = Purpose::Check);

/// Throws `Error` if any policy does not parse, or breaks the grammar.
void require_sound(const Estate& estate);

}  // namespace rolecall
