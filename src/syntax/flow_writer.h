#pragma once

// Writes a draft with brackets, as JSON, HCL and YAML's flow style have it.

#include <string>

#include "rolecall/syntax/editable_value.h"

namespace rolecall {

/// Thrown where a draft cannot take the place of its origin.
struct Uneditable : std::exception {};

/// Where a member or an element starts.
inline uint32_t item_begin(const Value& item) { return item.key_span().begin; }

class FlowWriter {
 public:
  /// Writes everything anew.
  FlowWriter() = default;
  /// Keeps the text of whatever comes from the source of `model`, and lays the rest out like it.
  explicit FlowWriter(const Value& model);

  /// `indent` is that of the line on which the value starts.
  std::string write(const EditableValue& draft, const std::string& indent) const;

  /// Whether members are written `key = value`.
  bool writes_hcl() const { return colon_ == " = "; }
  const std::string& line_end() const { return line_end_; }
  /// The blanks that start the line that `offset` is in.
  std::string indent_at(size_t offset) const;

 private:
  std::string fresh(const EditableValue& draft, const std::string& indent) const;
  std::string edited(const EditableValue& draft) const;
  std::string item(const EditableValue& parent, const EditableValue& child,
                   const std::string& indent) const;

  const Source* source_ = nullptr;
  std::string line_end_ = "\n";
  std::string step_ = "  ";
  std::string colon_ = ": ";
  bool one_line_ = false;
  bool pads_braces_ = false;
};

/// A JSON string.
std::string in_quotes(std::string_view text);

}  // namespace rolecall
