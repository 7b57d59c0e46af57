// `rolecall diff`: the access that is gained and lost between two versions of a policy, template or
// module.

#pragma once

#include "rolecall/eval/compare.h"
#include "rolecall/project/project.h"

namespace rolecall {

struct Difference {
  std::unique_ptr<Project> project;  // owns the boundary that the settings give
  std::array<Model, 2> sides;        // old and new; `comparison` points into them
  Comparison comparison;
};

/// Compares the two paths of `options`. Each is a file, a Terraform module's folder, or `REV:path`
/// in git. Templates and modules are compared role by role, so a grant that moves to another role
/// is a gain. Throws `Error`.
Difference compare_files(const ProjectOptions& options, const FileSystem& files);

}  // namespace rolecall
