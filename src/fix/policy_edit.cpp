// Applies the recorded edits to a copy of the document. A Statement that is a single object stays
// one unless the edits leave several statements.

#include "rolecall/fix/policy_edit.h"

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {

PolicyEdit::PolicyEdit(const Policy& policy) : policy_(policy) {
  for (const Statement& statement : policy.statements) sids_.emplace(statement.sid);
}

std::string unique_sid(std::string_view wanted, std::set<std::string>& taken) {
  std::string base;
  for (size_t size = 0; !wanted.empty(); wanted.remove_prefix(size)) {
    size = unit_size(wanted);
    if (is_alphanumeric(wanted[0]) || wanted[0] == kSymbolLead) base += wanted.substr(0, size);
  }
  std::string sid = base;
  for (size_t number = 2; !taken.insert(sid).second; ++number) sid = base + std::to_string(number);
  return sid;
}

void PolicyEdit::name(EditableValue& statement, std::string_view wanted) {
  statement.set("Sid", EditableValue::string(unique_sid(wanted, sids_)));
}

EditableValue PolicyEdit::document() const {
  EditableValue document = EditableValue::of(*policy_.node);
  EditableValue& list = (*policy_.node)["Statement"] ? document["Statement"] : document;
  std::vector<EditableValue> statements;
  for (const Value& node : list.origin->as_list()) {
    if (const auto found = replaced_.find(&node); found != replaced_.end()) {
      statements.insert(statements.end(), found->second.begin(), found->second.end());
    } else {
      statements.push_back(EditableValue::of(node));
    }
  }
  statements.insert(statements.end(), added_.begin(), added_.end());
  if (list.kind == Value::Kind::Array) {
    list.items = std::move(statements);
  } else {
    const std::string key = list.key;
    list = statements.size() == 1 ? std::move(statements[0])
                                  : EditableValue::list(std::move(statements));
    list.key = key;
  }
  return document;
}

bool keep_actions(EditableValue& statement, const Statement& original,
                  const std::function<bool(const ActionPattern&)>& keep) {
  std::set<const Value*> kept;
  for (const ActionPattern& pattern : original.actions.items) {
    if (keep(pattern)) kept.insert(pattern.node);
  }
  std::erase_if(statement["Action"].items,
                [&](const EditableValue& item) { return !kept.contains(item.origin); });
  return !kept.empty();
}

}  // namespace rolecall
