#pragma once

// A policy with some of its statements replaced or added.

#include <functional>
#include <map>
#include <set>

#include "rolecall/policy/policy.h"
#include "rolecall/syntax/draft.h"

namespace rolecall {

class Revision {
 public:
  explicit Revision(const Policy& policy);

  void replace(const Statement& statement, std::vector<Draft> parts) {
    replaced_[statement.node] = std::move(parts);
  }
  void add(Draft statement) { added_.push_back(std::move(statement)); }

  /// Gives `statement` a valid Sid like `wanted`, which no other statement has.
  void name(Draft& statement, std::string_view wanted);

  /// The whole document.
  Draft draft() const;

 private:
  const Policy& policy_;
  std::map<const Value*, std::vector<Draft>> replaced_;
  std::vector<Draft> added_;
  std::set<std::string> sids_;
};

/// Drops the entries of a statement's Action for which `keep` is false. Returns whether any are
/// left.
bool keep_actions(Draft& statement, const Statement& original,
                  const std::function<bool(const ActionPattern&)>& keep);

/// `wanted` as a valid Sid that is not in `taken`, to which it is added.
std::string unique_sid(std::string_view wanted, std::set<std::string>& taken);

}  // namespace rolecall
