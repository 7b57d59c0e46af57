// Groups the catalog's actions by the statements that cover them, so that a comparison can search
// once for each group instead of once for each action.

#pragma once

#include <vector>

#include "rolecall/policy/policy.h"

namespace rolecall::compare_detail {

/// Catalogued actions that the same statements cover.
struct ActionClass {
  std::vector<size_t> statements;  // indices, in order
  std::vector<const catalog::Action*> actions;
};

/// Partitions the catalog's actions into classes, leaving out those that no statement covers.
std::vector<ActionClass> action_classes(const std::vector<const Statement*>& statements);

}  // namespace rolecall::compare_detail
