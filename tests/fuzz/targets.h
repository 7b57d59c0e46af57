// What the fuzzer runs on each input. The tests run the same on the inputs under corpus/fuzz/.

#pragma once

#include <span>
#include <string_view>

namespace rolecall::test {

struct FuzzTarget {
  std::string_view name;
  /// Needs an empty working folder. Throws `std::logic_error` if a promise is broken.
  void (*run)(std::string_view input);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace rolecall::test
