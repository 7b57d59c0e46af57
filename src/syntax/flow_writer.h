// Writes an `EditableValue` with brackets and braces, as in JSON, HCL and YAML's flow style.

#pragma once

#include <string>

#include "rolecall/syntax/editable_value.h"

namespace rolecall {

/// Thrown when an editable value cannot safely be written over the text of its origin.
struct Uneditable : std::exception {};

/// The offset at which an item starts, including its key if it has one.
inline uint32_t item_begin(const Value& item) { return item.key_span().begin; }

class FlowWriter {
 public:
  /// Writes indented JSON, without reusing any source text.
  FlowWriter() = default;
  /// Keeps the original text of values from the same source as `original`, and lays out new values
  /// in the style of `original`.
  explicit FlowWriter(const Value& original);

  /// The text for `edited`. `indent` is the indentation of the line on which the value starts.
  std::string write(const EditableValue& edited, const std::string& indent) const;

  /// Whether members are written `key = value`.
  bool writes_hcl() const { return colon_ == " = "; }
  const std::string& line_end() const { return line_end_; }
  /// The blanks that start the line that `offset` is in.
  std::string indent_at(size_t offset) const;

 private:
  /// Writes a value from scratch.
  std::string fresh(const EditableValue& edited, const std::string& indent) const;
  /// Writes a changed list or object, and keeps the layout and comments between its items.
  std::string edited_text(const EditableValue& edited) const;
  std::string item(const EditableValue& parent, const EditableValue& child,
                   const std::string& indent) const;

  const Source* source_ = nullptr;
  std::string line_end_ = "\n";
  std::string step_ = "  ";   // one level of indentation
  std::string colon_ = ": ";  // what separates a key from its value
  bool one_line_ = false;
  bool pads_braces_ = false;
};

/// `text` as a quoted JSON string. Each symbol is written as its name, unescaped.
std::string in_quotes(std::string_view text);

}  // namespace rolecall
