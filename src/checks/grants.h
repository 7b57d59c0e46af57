#pragma once

// Finds the statements behind a finding, which a baseline records to tell when they widen.

#include <map>
#include <set>

#include "rolecall/finding/finding.h"
#include "rolecall/model/model.h"

namespace rolecall {

class GrantIndex {
 public:
  explicit GrantIndex(const Model& model);

  /// The statements that the finding points into, with only those entries of their Action that it
  /// is about, and the Deny statements that cut them.
  std::vector<EditableValue> grant_behind(const Finding& finding) const;

 private:
  struct Owner {
    const Policy* policy;
    const Statement* statement;
  };
  void add(const Value& node, Owner owner);
  /// Those of the policies, and of the other policies of their roles.
  std::set<const Statement*> denies_beside(std::set<const Policy*> policies) const;

  /// By where each of its keys and values starts, which may be in a local or a variable.
  std::multimap<std::pair<const Source*, uint32_t>, Owner> owners_;
  std::multimap<const Policy*, const Role*> roles_;
};

}  // namespace rolecall
