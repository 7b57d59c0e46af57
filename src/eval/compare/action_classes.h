#pragma once

#include <vector>

#include "rolecall/policy/policy.h"

namespace rolecall::compare_detail {

/// Catalogued actions that the same statements cover.
struct ActionClass {
  std::vector<size_t> statements;  // indices, in order
  std::vector<const catalog::Action*> actions;
};

/// Leaves out the actions that no statement covers.
std::vector<ActionClass> action_classes(const std::vector<const Statement*>& statements);

}  // namespace rolecall::compare_detail
