#pragma once

// Finds the statements behind a finding, which a baseline records to tell when they widen.

#include <map>

#include "rolecall/estate/estate.h"
#include "rolecall/finding/finding.h"

namespace rolecall {

class GrantIndex {
 public:
  explicit GrantIndex(const Estate& estate);

  /// The statements that the finding points into and their policies' Deny statements, each with
  /// only those entries of its Action that the finding is about.
  std::vector<Draft> grant_behind(const Finding& finding) const;

 private:
  struct Owner {
    const Policy* policy;
    const Statement* statement;
  };
  void add(const Value& node, Owner owner);

  /// By where each of its keys and values starts, which may be in a local or a variable.
  std::multimap<std::pair<const Source*, uint32_t>, Owner> owners_;
};

}  // namespace rolecall
