#pragma once

// HCL's native syntax, as a tree of unevaluated expressions. It views its source.

#include <vector>

#include "rolecall/syntax/value.h"

namespace rolecall::hcl {

struct Expression {
  enum class Kind : uint8_t {
    Null,
    Bool,
    Number,
    Text,      // a run of a template; `text` has its escapes undone
    Template,  // parts
    Variable,
    Attribute,  // object; `text` is the name
    Index,      // collection, key
    Splat,      // collection, what to take from `Element`
    Element,
    Call,   // arguments; `expands` if the last ends in "..."
    Unary,  // `text` is the operator
    Binary,
    Conditional,  // condition, then, else
    Group,        // in parentheses, or interpolated
    Tuple,
    Object,      // key, value, key, value
    For,         // collection, condition, value, and for an object the key; `expands` if it groups
    Repetition,  // a template's for: collection, body
  };

  Kind kind = Kind::Null;
  bool expands = false;
  Span span;
  std::string_view text;      // of a loop: the name of the value
  std::string_view key_name;  // of a loop
  std::vector<Expression> parts;
};

struct Attribute {
  std::string_view name;
  Span name_span;
  Expression value;
};

/// A file's body is a block without a type.
struct Block {
  std::string_view type;
  std::vector<std::string_view> labels;
  Span span;
  Span header;
  std::vector<Attribute> attributes;
  std::vector<Block> blocks;

  const Attribute* find(std::string_view name) const;
};

// Each throws `SyntaxError`.

Block parse_file(const Source& source);
/// A whole file as a template.
Expression parse_template(const Source& source);
Expression parse_expression(const Source& source);
/// A `.tf.json` file. Nested blocks come out as attributes that hold objects.
Block parse_json_file(const Source& source);
/// A variable file in JSON: an attribute for each member. Its strings are not templates.
Block parse_json_variables(const Source& source);

}  // namespace rolecall::hcl
