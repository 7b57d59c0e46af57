// The exception for failures that are reported to the user.

#pragma once

#include <stdexcept>

namespace rolecall {

/// Thrown when a command cannot do its job: bad usage, an unreadable path, a limit exceeded. It
/// leads to exit status 2.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace rolecall
