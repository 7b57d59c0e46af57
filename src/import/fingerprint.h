#pragma once

// What lies behind an unknown may change while its name stays the same. `diff` must notice.

#include "rolecall/estate/estate.h"
#include "values.h"

namespace rolecall {

/// Records a hash of `hidden` for the symbol `unknown`, which is returned.
Value hiding(const Value& unknown, std::span<const Value> hidden, Maker& maker, Estate& estate);

}  // namespace rolecall
