// Parses HCL, the language of Terraform, into blocks and unevaluated expressions. The tree holds
// views into its `Source`, which must outlive it.

#pragma once

#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall::hcl {

/// A node of an expression. The comment on each kind lists what `parts` holds, in order.
struct Expression {
  enum class Kind : uint8_t {
    Null,
    Bool,
    Number,
    Text,      // no parts: literal text in a template, with its escapes decoded in `text`
    Template,  // runs of text, interpolations and directives
    Variable,
    Attribute,    // object; `text` is the name
    Index,        // collection, key
    Splat,        // collection, the expression to apply to each `Element`
    Element,      // no parts: the current element of a splat
    Call,         // arguments; `expands` if the last ends in "..."
    Unary,        // operand; `text` is the operator
    Binary,       // left, right; `text` is the operator
    Conditional,  // condition, then, else
    Group,        // the expression inside (...) or ${...}
    Tuple,        // elements
    Object,       // key, value, key, value
    For,          // collection, condition, value, key (objects only); `expands` if "..." groups
    Repetition,   // collection, body of a template's %{ for } directive
  };

  Kind kind = Kind::Null;
  bool expands = false;
  Span span;
  std::string_view text;      // a literal, name or operator; a loop's value variable
  std::string_view key_name;  // a loop's key variable, if it has one
  std::vector<Expression> parts;
};

struct Attribute {
  std::string_view name;
  Span name_span;
  Expression value;
};

/// A block such as `resource "aws_iam_role" "x" { ... }`. A whole file is a block without a type.
struct Block {
  std::string_view type;
  std::vector<std::string_view> labels;
  Span span;
  Span header;  // the type and the labels
  std::vector<Attribute> attributes;
  std::vector<Block> blocks;

  const Attribute* find(std::string_view name) const;
};

// Each of these parsers throws `SyntaxError`.

Block parse_file(const Source& source);
/// Parses a whole file as a template, as `templatefile` does.
Expression parse_template(const Source& source);
Expression parse_expression(const Source& source);
/// A `.tf.json` file. Nested blocks come out as attributes that hold objects.
Block parse_json_file(const Source& source);
/// A `.tfvars.json` file. Each member becomes an attribute, and strings are not templates.
Block parse_json_variables(const Source& source);

}  // namespace rolecall::hcl
