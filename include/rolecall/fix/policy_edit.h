// Builds an edited copy of a policy, with some of its statements replaced or added.

#pragma once

#include <functional>
#include <map>
#include <set>

#include "rolecall/policy/policy.h"
#include "rolecall/syntax/editable_value.h"

namespace rolecall {

class PolicyEdit {
 public:
  explicit PolicyEdit(const Policy& policy);

  void replace(const Statement& statement, std::vector<EditableValue> parts) {
    replaced_[statement.node] = std::move(parts);
  }
  void add(EditableValue statement) { added_.push_back(std::move(statement)); }

  /// Gives `statement` a valid Sid like `wanted`, which no other statement has.
  void name(EditableValue& statement, std::string_view wanted);

  /// The whole policy document, with the edits applied.
  EditableValue document() const;

 private:
  const Policy& policy_;
  std::map<const Value*, std::vector<EditableValue>> replaced_;
  std::vector<EditableValue> added_;
  std::set<std::string> sids_;
};

/// Removes the entries of `statement`'s Action for which `keep` is false, and returns whether any
/// are left. `statement` must be a copy of `original`.
bool keep_actions(EditableValue& statement, const Statement& original,
                  const std::function<bool(const ActionPattern&)>& keep);

/// Makes `wanted` a valid Sid that is not in `taken`, and adds it there. For example, `read-logs`
/// becomes `readlogs`, or `readlogs2` if that is taken.
std::string unique_sid(std::string_view wanted, std::set<std::string>& taken);

}  // namespace rolecall
