// Turns an `EditableValue` into an edit, with the writer that suits the original's syntax. The
// writer for YAML's block style, which keeps comments, is here too.

#include <re2/re2.h>

#include <set>
#include <utility>

#include "flow_writer.h"
#include "hcl_layout.h"
#include "hcl_writer.h"
#include "rolecall/syntax/excerpt.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

bool is_bracketed(const Value& value) { return value.span.text().find_first_of("[{") == 0; }

bool is_block(const Value& value) {
  return !value.items().empty() && !is_bracketed(value) && !value.computed;
}

size_t line_end_at(std::string_view text, size_t offset) {
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

/// Writes YAML's block style. A value that moves takes the rest of its line, and so its trailing
/// comment, with it.
class BlockWriter {
 public:
  explicit BlockWriter(const Value& original)
      : text_(original.span.source->text()), flow_(original) {}

  /// The text of a block, from the start of its first item. Later lines are indented to `column`.
  std::string write(const EditableValue& edited, size_t column) const {
    if (edited.origin == nullptr) return items(edited, column, {});
    const Value& old = *edited.origin;
    if (old.span.source->text().data() != text_.data()) throw Uneditable();
    const size_t own = column_of(old.span.begin);
    const std::string text = edited.is_intact() ? to_line_end(old.span.begin, old.span.end)
                                                : items(edited, own, comments_in(old));
    return replace_all(text, "\n" + std::string(own, ' '), "\n" + std::string(column, ' '));
  }

 private:
  size_t column_of(size_t offset) const {
    return after_last(text_.substr(0, offset), '\n').size() -
           (offset == 3 && text_[0] == '\xEF' ? 3 : 0);
  }

  std::string to_line_end(size_t begin, size_t end) const {
    return std::string(text_.substr(begin, line_end_at(text_, end) - begin));
  }

  /// For each item, the comment lines and empty lines above it.
  std::vector<std::string> comments_in(const Value& old) const {
    std::vector<std::string> comments;
    size_t at = old.span.begin;
    for (const Value& item : old.items()) {
      if (item_begin(item) < at || item.span.begin < item_begin(item) ||
          item.span.end > old.span.end)
        throw Uneditable();
      const std::string_view gap = text_.substr(at, item_begin(item) - at);
      const std::string_view last = after_last(gap, '\n');
      if (trim(last) != (old.is_array() ? "-" : "")) throw Uneditable();
      const std::string_view above = after(gap.substr(0, gap.size() - last.size()), "\n");
      for (const std::string_view line : split(above, '\n')) {
        if (!trim(line).empty() && !trim(line).starts_with('#')) throw Uneditable();
      }
      comments.emplace_back(above);
      at = line_end_at(text_, item.span.end);
    }
    return comments;
  }

  std::string items(const EditableValue& edited, size_t column,
                    std::vector<std::string> comments) const {
    const std::string indent(column, ' ');
    std::string text;
    for (const EditableValue& item : edited.items) {
      std::string above;
      const Value* first = comments.empty() ? nullptr : edited.origin->first_item;
      if (first != nullptr && item.origin >= first && item.origin < first + comments.size()) {
        above = std::exchange(comments[static_cast<size_t>(item.origin - first)], {});
      }
      if (!text.empty()) {
        text.append(flow_.line_end()).append(above).append(indent);
      } else if (!trim(above).empty()) {
        text.append(trim(above)).append(flow_.line_end()).append(indent);
      }
      text +=
          edited.kind == Value::Kind::Array ? "- " + value(item, column + 2) : member(item, column);
    }
    return text;
  }

  static bool stays_block(const EditableValue& edited) {
    return !edited.items.empty() && (edited.origin == nullptr || is_block(*edited.origin));
  }

  std::string member(const EditableValue& edited, size_t column) const {
    const Value* old = edited.origin;
    if (old != nullptr && old->key == edited.key) {
      const std::string_view key = text_.substr(old->key_begin, old->span.begin - old->key_begin);
      return std::string(key) + value(edited, column_of(old->span.begin));
    }
    const std::string gap =
        stays_block(edited) ? flow_.line_end() + std::string(column + 2, ' ') : " ";
    return scalar(edited.key) + ":" + gap + value(edited, column + 2);
  }

  std::string value(const EditableValue& edited, size_t column) const {
    if (stays_block(edited)) return write(edited, column);
    if (edited.origin == nullptr)
      return edited.kind == Value::Kind::String ? scalar(edited.text) : flow_.write(edited, "");
    if (is_block(*edited.origin)) throw Uneditable();
    const Span old = edited.origin->span;
    return flow_.write(edited, flow_.indent_at(old.begin)) + to_line_end(old.end, old.end);
  }

  static std::string scalar(std::string_view text) {
    const auto plain = [](char c) {
      return is_alphanumeric(c) || std::string_view(":/*._-").contains(c);
    };
    // Quote short words, which could be YAML keywords such as "false" and "null".
    const bool safe = !text.empty() && is_letter(text[0]) && !text.ends_with(':') &&
                      std::ranges::all_of(text, plain) &&
                      (text.size() > 5 || text == "Allow" || text == "Sid");
    return safe ? std::string(text) : in_quotes(text);
  }

  std::string_view text_;
  FlowWriter flow_;
};

/// Widens the edit to whole lines where no other value shares them, then drops the unchanged lines
/// at its start and end.
Edit by_lines(const Source& source, const Edit& edit) {
  const std::string_view text = source.text();
  const Span widened = with_own_lines(source.span(edit.begin, edit.end));
  const size_t begin = widened.begin;
  const size_t end = widened.end;
  std::string_view old = widened.text();
  const std::string whole = std::string(text.substr(begin, edit.begin - begin))
                                .append(edit.text)
                                .append(text.substr(edit.end, end - edit.end));
  const size_t same = old.substr(0, common_prefix(old, whole)).rfind('\n') + 1;
  std::string_view now = std::string_view(whole).substr(same);
  old.remove_prefix(same);
  const auto last_line = [](std::string_view lines) {
    return lines.substr(lines.substr(0, lines.size() - 1).rfind('\n') + 1);
  };
  while (!old.empty() && !now.empty() && last_line(old) == last_line(now)) {
    now.remove_suffix(last_line(old).size());
    old.remove_suffix(last_line(old).size());
  }
  return {static_cast<uint32_t>(begin + same), static_cast<uint32_t>(begin + same + old.size()),
          std::string(now)};
}

bool holds_computed_collection(const Value& value) {
  return (value.computed && (value.is_array() || value.is_object())) ||
         std::ranges::any_of(value.items(), holds_computed_collection);
}

/// Whether the change removes a list or an object that an expression computes. That is unsafe: with
/// other values for its variables, the expression may give items that rolecall never saw.
bool drops_computed_collection(const EditableValue& edited) {
  if (edited.origin != nullptr && edited.is_intact()) return false;
  std::set<const Value*> kept;
  for (const EditableValue& item : edited.items) kept.insert(item.origin);
  const auto is_lost = [&](const Value& old) {
    return !kept.contains(&old) && holds_computed_collection(old);
  };
  return (edited.origin != nullptr && std::ranges::any_of(edited.origin->items(), is_lost)) ||
         std::ranges::any_of(edited.items, drops_computed_collection);
}

size_t anchors_in(std::string_view text) {
  if (!text.contains('&')) return 0;
  static const LazyRE2 kAnchor = {R"([\s\[,]&\w)"};
  size_t count = 0;
  for (re2::StringPiece rest(text.data(), text.size()); RE2::FindAndConsume(&rest, *kAnchor);)
    ++count;
  return count;
}

}  // namespace

bool is_editable(const Value& value) {
  const auto inside = [&](const Value& item) {
    return item.span.source == value.span.source && item.span.begin >= value.span.begin &&
           item.span.end <= value.span.end;
  };
  const Source& source = *value.span.source;
  const std::string_view name = source.path().name();
  return !source.holder() && !source.is_concealed() && !source.was_utf16() && !value.computed &&
         !name.ends_with(".tf.json") && !name.ends_with(".tofu.json") &&
         std::ranges::all_of(value.items(), inside);
}

std::optional<Edit> edit_for(const EditableValue& edited) try {
  const Value& old = *edited.origin;
  if (!is_editable(old) || edited.is_intact()) return std::nullopt;
  const Source& source = *old.span.source;
  Edit edit{old.span.begin, old.span.end};
  if (old.span.text().starts_with("data")) {
    edit.text = write_policy_block(edited);
  } else if (drops_computed_collection(edited)) {
    return std::nullopt;
  } else if (is_bracketed(old)) {
    const FlowWriter writer(old);
    edit.text = writer.write(edited, writer.indent_at(old.span.begin));
  } else {
    edit.end = static_cast<uint32_t>(line_end_at(source.text(), edit.end));
    edit.text = BlockWriter(old).write(edited, source.position(old.span.begin).column - 1);
  }
  // Copying or dropping a YAML anchor changes what its aliases mean.
  if (anchors_in(edit.text) != anchors_in(source.span(edit.begin, edit.end).text()))
    return std::nullopt;
  return by_lines(source, is_hcl_path(source.path().shown()) ? formatted(source, edit) : edit);
} catch (const Uneditable&) {
  return std::nullopt;
}

}  // namespace rolecall
