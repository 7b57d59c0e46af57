// The fixes that rules attach to findings. Each `offer_` function adds a fix only if fixes were
// requested and the policy's text can be edited.

#pragma once

#include "rules.h"

namespace rolecall {

/// The command to suggest for fixing `policy`: `rolecall check OPTION` if its text can be edited,
/// else `rolecall split`.
std::string fix_command(const Policy& policy, std::string_view option = "--fix");

/// Splits a statement into reads and writes, and moves reads out of conditions or resources that
/// they cannot satisfy. All findings on one statement get equal fixes.
void offer_split(Finding& finding, const Policy& policy, const Statement& statement,
                 const Analysis& analysis);

/// Adds statements for the missing calls. `home` is the user's own policy for the workload.
/// Metadata reads get a separate fix, which is safe.
void offer_grants(Finding& finding, const std::vector<const CallResult*>& missing,
                  const Policy& home, const Simulation& simulation, const Analysis& analysis);

/// Moves the cross-cluster calls to statements of their own that are limited to this cluster.
void offer_fence(Finding& finding, const std::vector<const CallResult*>& cross_cluster,
                 const Simulation& simulation, const Analysis& analysis);

/// Removes `patterns` from the statement's Action, and adds `names`, which may be empty.
void offer_actions(Finding& finding, const Policy& policy, const Statement& statement,
                   const std::vector<const ActionPattern*>& patterns,
                   const std::vector<std::string>& names, const Analysis& analysis);

}  // namespace rolecall
