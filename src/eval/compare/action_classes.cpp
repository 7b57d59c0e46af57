// Computes the classes by partition refinement: each statement in turn splits every class into the
// actions that it covers and the rest.

#include "action_classes.h"

#include <algorithm>

namespace rolecall::compare_detail {
namespace {

template <typename Visit>
void for_each_covered(const Statement& statement, const Visit& visit) {
  const std::span<const catalog::Action> all = catalog::kTables.actions;
  std::vector<bool> excluded(statement.actions.negated ? all.size() : 0);
  for (const ActionPattern& pattern : statement.actions.items) {
    for (const catalog::Action& action : pattern.candidates) {
      if (!pattern.covers(action)) continue;
      const auto row = static_cast<size_t>(&action - all.data());
      if (statement.actions.negated) {
        excluded[row] = true;
      } else {
        visit(row);
      }
    }
  }
  for (size_t row = 0; row < excluded.size(); ++row) {
    if (!excluded[row]) visit(row);
  }
}

}  // namespace

std::vector<ActionClass> action_classes(const std::vector<const Statement*>& statements) {
  // The classes form a tree. A node's statements are its parent's, plus `statement`.
  struct Node {
    uint32_t parent = 0;
    size_t statement = SIZE_MAX;
    uint32_t last_child = 0;
    size_t result = SIZE_MAX;
  };
  std::vector<Node> nodes(1);
  std::vector<uint32_t> node_of(catalog::kTables.actions.size());
  for (size_t i = 0; i < statements.size(); ++i) {
    for_each_covered(*statements[i], [&](size_t row) {
      const uint32_t node = node_of[row];
      if (nodes[node].statement == i) return;
      if (nodes[nodes[node].last_child].statement != i) {
        nodes[node].last_child = static_cast<uint32_t>(nodes.size());
        nodes.push_back({node, i});
      }
      node_of[row] = nodes[node].last_child;
    });
  }

  std::vector<ActionClass> classes;
  for (size_t row = 0; row < node_of.size(); ++row) {
    if (node_of[row] == 0) continue;
    size_t& result = nodes[node_of[row]].result;
    if (result == SIZE_MAX) {
      result = classes.size();
      std::vector<size_t>& covering = classes.emplace_back().statements;
      for (uint32_t node = node_of[row]; node != 0; node = nodes[node].parent)
        covering.push_back(nodes[node].statement);
      std::ranges::reverse(covering);
    }
    classes[result].actions.push_back(&catalog::kTables.actions[row]);
  }
  return classes;
}

}  // namespace rolecall::compare_detail
