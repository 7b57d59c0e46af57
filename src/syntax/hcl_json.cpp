// Converts Terraform's JSON syntax (.tf.json, .tfvars.json) to the same tree as native HCL.

#include "rolecall/syntax/hcl.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/strings.h"

namespace rolecall::hcl {
namespace {

/// Whether `${...}` in a string is interpolated. Terraform does so only where references are
/// allowed, so not in `variable` blocks or variable files.
enum class Strings : uint8_t { Literal, Templates };

Expression from_json_text(std::string_view text, Span span, Strings strings) {
  if (strings == Strings::Literal || (!text.contains("${") && !text.contains("%{")))
    return {.kind = Expression::Kind::Text, .span = span, .text = text};
  Expression result = parse_template(span.source->embed(std::string(text), span));
  result.span = span;
  return result;
}

Expression from_json(const Value& value, Strings strings) {
  using enum Expression::Kind;
  if (value.is_string()) return from_json_text(value.text, value.span, strings);
  Expression result{.kind = Null, .span = value.span, .text = value.text};
  if (value.is_scalar()) result.kind = value.kind == Value::Kind::Bool ? Bool : Number;
  if (value.is_array() || value.is_object()) result.kind = value.is_array() ? Tuple : Object;
  for (const Value& item : value.items()) {
    if (value.is_object())
      result.parts.push_back(from_json_text(item.key, item.key_span(), strings));
    result.parts.push_back(from_json(item, strings));
  }
  return result;
}

void add_json_blocks(const Value& node, const Block& block, size_t labels,
                     std::vector<Block>& blocks);

void add_json_member(const Value& member, Block& block) {
  if (member.key == "dynamic" || (member.key == "content" && block.type == "dynamic")) {
    add_json_blocks(member, {.type = member.key}, member.key == "dynamic" ? 1 : 0, block.blocks);
  } else if (member.key != "//" && (block.type != "variable" || member.key != "type")) {
    const Strings strings = block.type == "variable" ? Strings::Literal : Strings::Templates;
    block.attributes.push_back({member.key, member.key_span(), from_json(member, strings)});
  }
}

void add_json_blocks(const Value& node, const Block& block, size_t labels,
                     std::vector<Block>& blocks) {
  for (const Value& object : node.as_list()) {
    if (!object.is_object()) throw SyntaxError(object.span, "expected an object for this block");
    Block next = block;
    next.span = object.span;
    next.header = node.key_span();
    for (const Value& member : object.items()) {
      if (labels == 0) {
        add_json_member(member, next);
      } else if (member.key != "//") {
        next.labels.push_back(member.key);
        add_json_blocks(member, next, labels - 1, blocks);
        next.labels.pop_back();
      }
    }
    if (labels == 0) blocks.push_back(std::move(next));
  }
}

}  // namespace

Block parse_json_file(const Source& source) {
  const Value root = parse_json(source);
  Block file{.span = root.span};
  for (const Value& member : root.items()) {
    size_t labels = member.key == "resource" || member.key == "data" ? 2 : 1;
    if (member.key == "locals" || member.key == "terraform") labels = 0;
    const bool is_block = labels != 1 || member.key == "variable" || member.key == "output" ||
                          member.key == "module" || member.key == "provider";
    if (is_block) {
      add_json_blocks(member, {.type = member.key}, labels, file.blocks);
    } else {
      add_json_member(member, file);
    }
  }
  return file;
}

Block parse_json_variables(const Source& source) {
  const Value root = parse_json(source);
  if (!root.is_object()) throw SyntaxError(root.span, "expected an object of variables");
  Block file{.span = root.span};
  for (const Value& member : root.items())
    file.attributes.push_back({member.key, member.key_span(), from_json(member, Strings::Literal)});
  return file;
}

}  // namespace rolecall::hcl
