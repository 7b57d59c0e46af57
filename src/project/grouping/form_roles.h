// Puts the policies that no code attaches into roles.

#pragma once

#include "role_grouper.h"
#include "rolecall/project/discover.h"

namespace rolecall {

/// What the passes of `Loader::load_each` keep for one loose file.
struct LooseFile {
  bool may_wait = false;                 // for its neighbours
  std::vector<PolicySummary> summaries;  // of its own policies, which its neighbours may need
  SourcePtr source;  // while it waits: a pipe cannot be read twice, and a file may change
  const RoleGrouper* neighbours = nullptr;  // once they are known
};

/// Adds those roles to `model`, which holds the unit's own files, and imports the other files that
/// belong to them. Returns false, with no role formed, if the file must wait for its neighbours.
bool form_roles(const UnitSpec& spec, const FileSystem& files, LooseFile& loose, Model& model);

/// The policies, service accounts and resources in it. A file that adds none is no part of a role.
size_t count_role_parts(const Model& model);

}  // namespace rolecall
