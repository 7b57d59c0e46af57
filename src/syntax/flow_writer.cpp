// Rewrites a bracketed list or object item by item, and reuses the original's commas, indentation
// and comments, so that the diff stays small.

#include "flow_writer.h"

#include <nlohmann/json.hpp>

#include <utility>

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// The text between two items of a list or an object.
struct Separator {
  bool comma = false;
  std::string_view comment;  // the rest of the previous item's line
  std::string_view lead;     // from that line's end to the next item
};

Separator read_gap(std::string_view text) {
  Separator gap;
  const size_t first = text.find_first_not_of(" \t\r\n");
  gap.comma = first != std::string_view::npos && text[first] == ',';
  if (gap.comma) text.remove_prefix(first + 1);
  for (const std::string_view line : split(text, '\n')) {
    const bool is_comment =
        text.contains('\n') && (trim(line).starts_with('#') || trim(line).starts_with("//"));
    if (!trim(line).empty() && !is_comment) throw Uneditable();
  }
  const size_t line_end = text.contains('\n') ? text.find_first_of("\r\n") : 0;
  gap.comment = text.substr(0, line_end);
  gap.lead = text.substr(line_end);
  return gap;
}

/// The gap before each item, and then the one before the closing bracket.
std::vector<Separator> gaps_in(const Value& container) {
  std::vector<Separator> gaps;
  uint32_t at = container.span.begin + 1;
  const auto add = [&](uint32_t end) {
    if (end < at) throw Uneditable();
    gaps.push_back(read_gap(container.span.source->span(at, end).text()));
  };
  for (const Value& each : container.items()) {
    add(item_begin(each));
    at = each.span.end;
  }
  add(container.span.end - 1);
  return gaps;
}

}  // namespace

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  // A symbol's name is code, and is not to be escaped.
  for (size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = text[0] == kSymbolLead ? unit_size(text) : std::min(text.find(kSymbolLead), text.size());
    const std::string plain =
        text[0] == kSymbolLead
            ? ""
            : nlohmann::json(text.substr(0, size))
                  .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    quoted += plain.empty() ? display(text.substr(0, size)) : plain.substr(1, plain.size() - 2);
  }
  return quoted + "\"";
}

FlowWriter::FlowWriter(const Value& original)
    : source_(original.span.source),
      one_line_(!original.span.text().contains('\n')),
      pads_braces_(one_line_ && original.span.text().starts_with("{ ")) {
  const std::string_view text = source_->text();
  if (text.contains("\r\n")) line_end_ = "\r\n";
  if (original.span.text().starts_with("data")) colon_ = " = ";
  if (original.items().empty() || writes_hcl()) return;
  const Value& first = original.items()[0];
  const std::string outer = indent_at(original.span.begin);
  const std::string inner = indent_at(item_begin(original.items().back()));
  if (inner.size() > outer.size()) step_ = inner.substr(outer.size());
  if (first.key_end == 0 || first.span.begin < first.key_end) return;
  const std::string_view colon = text.substr(first.key_end, first.span.begin - first.key_end);
  if (trim(colon) == ":" && !colon.contains('\n')) colon_ = colon;
  if (trim(colon) == "=") colon_ = " = ";
}

std::string FlowWriter::indent_at(size_t offset) const {
  const std::string_view line = after_last(source_->text().substr(0, offset), '\n');
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::string FlowWriter::write(const EditableValue& edited, const std::string& indent) const {
  if (source_ == nullptr || edited.origin == nullptr) return fresh(edited, indent);
  const Span old = edited.origin->span;
  if (old.source != source_ || (edited.origin->computed && !edited.is_intact())) throw Uneditable();
  if (edited.origin->items().empty() && !edited.items.empty()) return fresh(edited, indent);
  const std::string text = edited.is_intact() ? std::string(old.text()) : edited_text(edited);
  const std::string own = indent_at(old.begin);
  return own == indent ? text : replace_all(text, "\n" + own, "\n" + indent);
}

std::string FlowWriter::item(const EditableValue& parent, const EditableValue& child,
                             const std::string& indent) const {
  if (parent.kind != Value::Kind::Object) return write(child, indent);
  const Value* old = child.origin;
  const bool same_key = source_ != nullptr && old != nullptr && old->key == child.key &&
                        old->key_end != 0 && old->key_end <= old->span.begin;
  if (!same_key)
    return (writes_hcl() && std::ranges::all_of(child.key, is_alphanumeric)
                ? child.key
                : in_quotes(child.key)) +
           colon_ + write(child, indent);
  const Span key = source_->span(old->key_begin, old->span.begin);
  return std::string(key.text()) +
         write(child, key.text().contains('\n') ? indent_at(key.end) : indent);
}

std::string FlowWriter::fresh(const EditableValue& edited, const std::string& indent) const {
  using enum Value::Kind;
  if (edited.kind == String || (edited.kind == Unknown && edited.origin != nullptr &&
                                edited.origin->span.text() != display(edited.text)))
    return in_quotes(edited.text);
  if (edited.kind == Null) return "null";
  if (edited.kind == Bool) return lower(edited.text);
  if (edited.kind != Array && edited.kind != Object) return display(edited.text);

  // A one-line object gets spaces inside its braces if the original has them, as `terraform fmt`
  // requires.
  const std::string_view pad =
      pads_braces_ && edited.kind == Object && !edited.items.empty() ? " " : "";
  const std::string lead = one_line_ ? "" : line_end_ + indent + step_;
  std::string_view comma = one_line_ && colon_ != ":" ? ", " : ",";
  if (writes_hcl() && edited.kind == Object && !one_line_) comma = "";
  std::string text = edited.kind == Array ? "[" : "{";
  for (const EditableValue& each : edited.items)
    text.append(text.size() > 1 ? comma : pad)
        .append(lead)
        .append(item(edited, each, one_line_ ? indent : indent + step_));
  if (!one_line_ && !edited.items.empty())
    text.append(writes_hcl() ? comma : "").append(line_end_).append(indent);
  return text.append(pad) + (edited.kind == Array ? "]" : "}");
}

namespace {

bool is_item_of(const Value& parent, const Value* item) {
  return item != nullptr && item >= parent.first_item &&
         item < parent.first_item + parent.item_count;
}

/// The whitespace and comment lines to write before an item. `index` is its original position, and
/// `usual` is the default, which a new item or a second copy gets.
std::string_view lead_of(const auto& gaps, size_t index, bool first_copy, bool is_first,
                         std::string_view usual) {
  const bool own_lines = gaps[0].lead.contains('\n');
  const std::string_view lead = first_copy && (index > 0 || own_lines) ? gaps[index].lead : usual;
  if (!is_first || (own_lines && lead.contains('\n') && !trim(lead).empty())) return lead;
  return own_lines && index > 0 ? usual : gaps[0].lead;
}

bool takes_commas(const auto& gaps, bool otherwise) {
  return gaps.size() > 2 ? gaps[1].comma : otherwise;
}

}  // namespace

std::string FlowWriter::edited_text(const EditableValue& edited) const {
  const Value& old = *edited.origin;
  const std::vector<Separator> gaps = gaps_in(old);
  const bool own_lines = gaps[0].lead.contains('\n');
  const std::string last_indent = indent_at(item_begin(old.items().back()));
  std::string usual = colon_ == ":" ? "" : " ";
  if (gaps.size() > 2 && !gaps[1].lead.contains('\n')) usual = gaps[1].lead;
  if (own_lines) usual = line_end_ + last_indent;
  const bool commas = old.is_array() || !own_lines || takes_commas(gaps, !writes_hcl());

  std::string text = old.span.text()[0] + std::string(gaps[0].comment);
  std::vector<bool> written(old.item_count);
  bool after_comment = false;
  for (const EditableValue& each : edited.items) {
    const bool is_own = is_item_of(old, each.origin);
    const size_t index = is_own ? static_cast<size_t>(each.origin - old.first_item) : 0;
    // The comments around an item go with its first copy.
    const bool first_copy = is_own && !written[index];

    std::string lead(lead_of(gaps, index, first_copy, &each == edited.items.data(), usual));
    if (after_comment && !lead.contains('\n')) lead = line_end_ + last_indent;
    text += lead + item(edited, each, is_own ? indent_at(item_begin(*each.origin)) : last_indent);
    const bool comma = &each == &edited.items.back() ? gaps.back().comma : commas;
    text.append(static_cast<size_t>(comma), ',');
    const std::string_view comment = first_copy ? gaps[index + 1].comment : "";
    after_comment = !trim(comment).empty();
    text += comment;
    written[index] = written[index] || is_own;
  }
  if (after_comment && !gaps.back().lead.contains('\n'))
    text += line_end_ + indent_at(old.span.begin);
  return text.append(gaps.back().lead) + old.span.text().back();
}

std::string to_json(const EditableValue& edited) { return FlowWriter().write(edited, "") + "\n"; }

}  // namespace rolecall
