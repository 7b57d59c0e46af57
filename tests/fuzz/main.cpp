// libFuzzer's entry. Run it with ./dev fuzz.

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "rolecall/text/strings.h"
#include "targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace rolecall::test;
  static const FuzzTarget* const target =
      rolecall::find_first(fuzz_targets(), [](const FuzzTarget& each) {
        const char* wanted = std::getenv("ROLECALL_FUZZ");
        return wanted != nullptr && each.name == wanted;
      });
  if (target == nullptr) throw std::invalid_argument("ROLECALL_FUZZ names no target");
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
