#pragma once

// The fixes that rules offer. Each adds nothing unless fixes are wanted and the text can be edited.

#include "rules.h"

namespace rolecall {

/// The command that mends a statement of `policy`: `option` of check, or else split.
std::string mend_command(const Policy& policy, std::string_view option = "--fix");

/// Parts reads from writes, and frees blocked reads. Findings on one statement get equal fixes.
void offer_split(Finding& finding, const Policy& policy, const Statement& statement,
                 const Analysis& analysis);

/// `home` is the user's own policy for the workload. Reads of metadata are a fix of their own.
void offer_grants(Finding& finding, const std::vector<const CallResult*>& missing,
                  const Policy& home, const Simulation& simulation, const Analysis& analysis);

/// Moves the calls that reach another cluster to statements of their own, under the cluster's tag.
void offer_fence(Finding& finding, const std::vector<const CallResult*>& cross_cluster,
                 const Simulation& simulation, const Analysis& analysis);

/// Replaces each of `patterns` with `names`, which may be none.
void offer_actions(Finding& finding, const Policy& policy, const Statement& statement,
                   const std::vector<const ActionPattern*>& patterns,
                   const std::vector<std::string>& names, const Analysis& analysis);

}  // namespace rolecall
