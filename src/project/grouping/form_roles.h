// Builds roles from loose policies: those that no code attaches to a role.

#pragma once

#include "role_grouper.h"
#include "rolecall/project/discover.h"

namespace rolecall {

/// What the passes of `Loader::load_each` keep for one loose file.
struct LooseFile {
  /// Loading may be put off until the other files in its folder have been summarised.
  bool may_wait = false;
  std::vector<PolicySummary> summaries;  // of its own policies, for grouping the folder's files
  /// Its text, kept while it waits, as a pipe cannot be read twice and a file may change.
  SourcePtr source;
  const RoleGrouper* neighbours = nullptr;  // its folder's summaries; set in the last pass
};

/// Adds the roles of the unit's loose policies to `model`, which holds the unit's own files, and
/// imports the other files of those roles. Returns false, with no role formed, if the file must
/// wait until its folder has been summarised.
bool form_roles(const UnitSpec& spec, const FileSystem& files, LooseFile& loose, Model& model);

/// Counts the policies, service accounts and resources in `model`. A file whose import does not
/// raise the count contributes nothing to a role.
size_t count_role_parts(const Model& model);

}  // namespace rolecall
