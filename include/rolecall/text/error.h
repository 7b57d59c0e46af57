#pragma once

#include <stdexcept>

namespace rolecall {

/// The job cannot be done: bad usage, an unreadable path, a limit exceeded. Ends in exit status 2.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace rolecall
