#pragma once

// A changed copy of a `Value`, and its way back to text.

#include <optional>
#include <string>
#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall {

/// Each part remembers the value that it came from, so that its text and layout can be kept.
struct EditableValue {
  Value::Kind kind = Value::Kind::Object;
  std::string key;
  std::string text;
  std::vector<EditableValue> items;
  const Value* origin = nullptr;

  static EditableValue of(const Value& value);
  static EditableValue string(std::string text);
  /// One string on its own, or several as a list.
  static EditableValue strings(const std::vector<std::string>& texts);
  static EditableValue list(std::vector<EditableValue> items);

  /// The member `name`, which is added as an empty object if it is missing.
  EditableValue& operator[](std::string_view name);
  /// Replaces the member `name` where it stands, or adds it at the end.
  void set(std::string_view name, EditableValue value);
  void erase(std::string_view name);

  /// Whether it still equals its origin.
  bool is_intact() const;
};

/// The edit that turns the origin of `draft` into `draft`: of whole lines, unless other values
/// share them. Nothing if the text cannot be changed safely: it comes through an alias, an
/// expression or another string.
std::optional<Edit> edit_for(const EditableValue& draft);

/// What `edit` to the text of `value` would harm although the value's meaning stays: a comment that
/// it drops, or a placeholder such as `%s` that it repeats or moves. Empty if nothing.
std::string_view harm_of(const Edit& edit, const Value& value);

/// Whether `edit_for` stands a chance on a change to `value`. Cheap.
bool is_editable(const Value& value);

/// Indented JSON that ends with a line end. Symbols become their placeholders again.
std::string to_json(const EditableValue& draft);

}  // namespace rolecall
