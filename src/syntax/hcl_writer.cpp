// Translates changes to a policy into edits of `statement` blocks, their arguments and their
// `condition` blocks. Text that did not change is kept.

#include "hcl_writer.h"

#include "flow_writer.h"
#include "rolecall/syntax/hcl.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Keys of an IAM statement, each with the Terraform argument that sets it.
constexpr auto kArguments = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"Sid", "sid"},
     {"Effect", "effect"},
     {"Action", "actions"},
     {"Resource", "resources"},
     {"NotResource", "not_resources"}});

const EditableValue* member_of(const EditableValue& edited, std::string_view key) {
  return find_first(edited.items, [&](const EditableValue& member) { return member.key == key; });
}

const hcl::Block* block_at(const hcl::Block& parent, Span span) {
  return find_first(parent.blocks, [&](const hcl::Block& block) {
    return block.span.begin == span.begin && block.span.end == span.end;
  });
}

class PolicyBlockWriter {
 public:
  explicit PolicyBlockWriter(const Value& original)
      : source_(*original.span.source),
        text_(source_.text()),
        flow_(original),
        end_(flow_.line_end()) {}

  std::string write(const EditableValue& document) const {
    const hcl::Block file = hcl::parse_file(source_);
    const hcl::Block* block = block_at(file, document.origin->span);
    if (block == nullptr || !block->span.text().contains('\n')) throw Uneditable();
    const std::vector<EditableValue>& statements = member_of(document, "Statement")->items;
    std::vector<Edit> edits;
    for (const Value& old : (*document.origin)["Statement"].items()) {
      std::vector<const EditableValue*> parts;
      for (const EditableValue& edited : statements) {
        if (edited.origin == &old) parts.push_back(&edited);
      }
      if (parts.size() != 1 || !parts[0]->is_intact())
        edits.push_back(replacement(old, parts, *block));
    }
    std::string added;
    for (const EditableValue& edited : statements) {
      if (edited.origin == nullptr)
        added += end_ + fresh_statement(edited, flow_.indent_at(block->span.begin) + "  ");
    }
    const uint32_t last_line = line_start(block->span.end - 1);
    edits.push_back({last_line, last_line, added});
    return within(block->span, std::move(edits));
  }

 private:
  uint32_t line_start(uint32_t offset) const {
    return offset - static_cast<uint32_t>(after_last(text_.substr(0, offset), '\n').size());
  }

  /// An edit that deletes the lines from `begin` to `end`, and an empty line above them, if any.
  Edit removal(uint32_t begin, uint32_t end) const {
    uint32_t start = line_start(begin);
    if (const uint32_t above = line_start(start - 1);
        trim(text_.substr(above, start - above)).empty())
      start = above;
    return {start, static_cast<uint32_t>(text_.find('\n', end) + 1), {}};
  }

  /// The text of `span` with `edits` applied. Throws `Uneditable` if they overlap or lie outside
  /// it.
  static std::string within(Span span, std::vector<Edit> edits) {
    std::ranges::stable_sort(edits, {}, &Edit::begin);
    uint32_t done = span.begin;
    for (Edit& edit : edits) {
      if (edit.begin < done || edit.end > span.end || edit.end < edit.begin) throw Uneditable();
      done = edit.end;
      edit = {edit.begin - span.begin, edit.end - span.begin, std::move(edit.text)};
    }
    return apply_edits(span.text(), edits);
  }

  /// Replaces the block of the statement `old` with one block for each of `parts`, which may be
  /// none.
  Edit replacement(const Value& old, const std::vector<const EditableValue*>& parts,
                   const hcl::Block& holder) const {
    const hcl::Block* block = old.span.source == &source_ ? block_at(holder, old.span) : nullptr;
    if (block == nullptr || !block->span.text().contains('\n')) throw Uneditable();
    if (parts.empty()) return removal(block->span.begin, block->span.end);
    std::vector<std::string> texts;
    texts.reserve(parts.size());
    for (const EditableValue* part : parts) texts.push_back(statement(*part, *block));
    return {block->span.begin, block->span.end,
            joined(texts, end_ + end_ + flow_.indent_at(block->span.begin))};
  }

  /// The text of an argument's value. Except for `sid` and `effect`, Terraform requires a list even
  /// for a single string.
  std::string argument(const EditableValue& member, const std::string& indent) const {
    const bool needs_list =
        member.kind == Value::Kind::String && member.key != "Sid" && member.key != "Effect";
    return needs_list ? "[" + in_quotes(member.text) + "]" : flow_.write(member, indent);
  }

  std::string statement(const EditableValue& edited, const hcl::Block& block) const {
    const std::string indent = flow_.indent_at(block.span.begin) + "  ";
    std::vector<Edit> edits;
    for (const auto& [key, name] : kArguments) {
      const EditableValue* member = member_of(edited, key);
      const hcl::Attribute* attribute = block.find(name);
      if (member != nullptr && member->is_intact()) continue;
      if (attribute != nullptr && member != nullptr) {
        edits.push_back(
            {attribute->value.span.begin, attribute->value.span.end, argument(*member, indent)});
      } else if (attribute != nullptr && (*edited.origin)[key]) {
        edits.push_back(removal(attribute->name_span.begin, attribute->value.span.end));
      } else if (member != nullptr) {
        const auto first = static_cast<uint32_t>(text_.find('\n', block.header.end) + 1);
        edits.push_back(
            {first, first, indent + std::string(name) + " = " + argument(*member, indent) + end_});
      }
    }
    const EditableValue* conditions = member_of(edited, "Condition");
    for (const Value& test : (*edited.origin)["Condition"].items()) {
      const EditableValue* kept =
          conditions == nullptr ? nullptr : member_of(*conditions, test.key);
      for (const Value& key : test.items()) {
        if (kept != nullptr && member_of(*kept, key.key) != nullptr) continue;
        const hcl::Block* inner = find_first(block.blocks, [&](const hcl::Block& each) {
          return each.span.begin <= key.key_begin && key.key_begin < each.span.end;
        });
        if (inner == nullptr || inner->type != "condition") throw Uneditable();
        edits.push_back(removal(inner->span.begin, inner->span.end));
      }
    }
    return within(block.span, std::move(edits));
  }

  std::string fresh_statement(const EditableValue& edited, const std::string& indent) const {
    const std::string inner = indent + "  ";
    std::string text = indent + "statement {" + end_;
    for (const auto& [key, name] : kArguments) {
      if (const EditableValue* member = member_of(edited, key))
        text.append(inner).append(name).append(" = ").append(argument(*member, inner)).append(end_);
    }
    const EditableValue* conditions = member_of(edited, "Condition");
    for (const EditableValue& test :
         conditions == nullptr ? std::span<const EditableValue>() : conditions->items) {
      for (const EditableValue& key : test.items) {
        const std::array lines = {inner + "condition {", inner + "  test = " + in_quotes(test.key),
                                  inner + "  variable = " + in_quotes(key.key),
                                  inner + "  values = " + argument(key, inner + "  "), inner + "}"};
        text.append(end_).append(joined(lines, end_)).append(end_);
      }
    }
    return text + indent + "}" + end_;
  }

  const Source& source_;
  std::string_view text_;
  FlowWriter flow_;
  std::string end_;
};

}  // namespace

std::string write_policy_block(const EditableValue& document) {
  return PolicyBlockWriter(*document.origin).write(document);
}

}  // namespace rolecall
