// The version comes from `project()` in CMakeLists.txt, through `ROLECALL_VERSION`.

#include "rolecall/text/version.h"

namespace rolecall {

std::string_view version() { return ROLECALL_VERSION; }

}  // namespace rolecall
