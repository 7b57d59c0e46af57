// Finds the statements behind a finding. A baseline records them, to notice when an accepted grant
// becomes wider.

#pragma once

#include <map>
#include <set>

#include "rolecall/finding/finding.h"
#include "rolecall/model/model.h"

namespace rolecall {

class GrantIndex {
 public:
  explicit GrantIndex(const Model& model);

  /// The statements that the finding points into, cut down to the Action entries that it is about,
  /// and the Deny statements that limit those actions.
  std::vector<EditableValue> grant_behind(const Finding& finding) const;

 private:
  struct Owner {
    const Policy* policy;
    const Statement* statement;
  };
  void add(const Value& node, Owner owner);
  /// The Deny statements in `policies`, and in the other policies of the roles that have them.
  std::set<const Statement*> denies_beside(std::set<const Policy*> policies) const;

  /// Finds a statement by the start of any of its keys and values. These may lie outside the
  /// statement, in a Terraform local or variable.
  std::multimap<std::pair<const Source*, uint32_t>, Owner> owners_;
  std::multimap<const Policy*, const Role*> roles_;
};

}  // namespace rolecall
