// A mutable copy of a `Value`, and the functions that turn changes to it into a text edit.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall {

/// A tree that a fix can change. Each node remembers the value that it was copied from, so that
/// unchanged parts keep their text and layout.
struct EditableValue {
  Value::Kind kind = Value::Kind::Object;
  std::string key;
  std::string text;
  std::vector<EditableValue> items;
  const Value* origin = nullptr;  // the value that this is a copy of; null for a new node

  static EditableValue of(const Value& value);
  static EditableValue string(std::string text);
  /// One string on its own, or several as a list.
  static EditableValue strings(const std::vector<std::string>& texts);
  static EditableValue list(std::vector<EditableValue> items);

  /// The member `name`. If it is missing, it is added as an empty object.
  EditableValue& operator[](std::string_view name);
  /// Replaces the member `name` where it stands, or adds it at the end.
  void set(std::string_view name, EditableValue value);
  void erase(std::string_view name);

  /// Whether it has an origin, and no item at any depth was added, removed, replaced or moved.
  bool is_intact() const;
};

/// The edit that rewrites the origin of `edited` to match `edited`. It covers whole lines, unless
/// other values share them. Returns nothing if there is no change, or if the text cannot be changed
/// safely because it comes from a YAML alias, an expression or another string.
std::optional<Edit> edit_for(const EditableValue& edited);

/// Describes a side effect of `edit` that comparing the meaning of `value` would miss: it drops a
/// comment, or repeats or moves a positional placeholder such as `%s`. Empty if there is none.
std::string_view side_effect_of(const Edit& edit, const Value& value);

/// A cheap first test. If it is false, `edit_for` refuses every change to `value`.
bool is_editable(const Value& value);

/// Writes indented JSON with a final newline. Each symbol is written as its placeholder.
std::string to_json(const EditableValue& edited);

}  // namespace rolecall
