// A parallel for loop, used to load and check units.

#pragma once

#include <functional>

namespace rolecall {

/// Calls `work` with each number below `count`, on up to `jobs` threads; zero means one for each
/// core. It uses at most one thread for every `min_items_per_thread` items. Rethrows the first
/// exception.
void in_parallel(size_t count, unsigned jobs, size_t min_items_per_thread,
                 const std::function<void(size_t)>& work);

}  // namespace rolecall
