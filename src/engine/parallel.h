#pragma once

#include <functional>

namespace rolecall {

/// Calls `work` with each number below `count`, on up to `jobs` threads; zero means one for each
/// core. Rethrows the first exception.
void in_parallel(size_t count, unsigned jobs, const std::function<void(size_t)>& work);

}  // namespace rolecall
