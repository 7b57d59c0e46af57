#pragma once

#include "rolecall/import/import.h"

namespace rolecall {

/// Reads `REV:path`, or if that is a folder, one of its Terraform files. Points `workspace` at the
/// same revision. Throws `Error`.
SourcePtr open_revision(const std::string& name, Workspace& workspace);

}  // namespace rolecall
