#include "flow_writer.h"

#include <nlohmann/json.hpp>

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {

std::string in_quotes(std::string_view text) {
  return nlohmann::json(display(text))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

FlowWriter::FlowWriter(const Value& model)
    : source_(model.span.source), one_line_(!has(model.span.text(), "\n")) {
  const std::string_view text = source_->text();
  if (has(text, "\r\n")) line_end_ = "\r\n";
  if (model.items().empty()) return;
  const Value& first = model.items()[0];
  const std::string outer = indent_at(model.span.begin);
  const std::string inner = indent_at(item_begin(model.items().back()));
  if (inner.size() > outer.size()) step_ = inner.substr(outer.size());
  if (first.key_end == 0 || first.span.begin < first.key_end) return;
  const std::string_view colon = text.substr(first.key_end, first.span.begin - first.key_end);
  if (trim(colon) == ":" && !has(colon, "\n")) colon_ = colon;
}

std::string FlowWriter::indent_at(size_t offset) const {
  const std::string_view line = after_last(source_->text().substr(0, offset), '\n');
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::string FlowWriter::write(const Draft& draft, const std::string& indent) const {
  if (source_ == nullptr || draft.origin == nullptr) return fresh(draft, indent);
  const Span old = draft.origin->span;
  if (old.source != source_) throw Uneditable();
  if (draft.origin->items().empty() && !draft.items.empty()) return fresh(draft, indent);
  const std::string text = draft.is_intact() ? std::string(old.text()) : edited(draft);
  const std::string own = indent_at(old.begin);
  return own == indent ? text : replace_all(text, "\n" + own, "\n" + indent);
}

std::string FlowWriter::item(const Draft& parent, const Draft& draft,
                             const std::string& indent) const {
  if (parent.kind != Value::Kind::Object) return write(draft, indent);
  const Value* old = draft.origin;
  const bool same_key = source_ != nullptr && old != nullptr && old->key == draft.key &&
                        old->key_end != 0 && old->key_end <= old->span.begin;
  if (!same_key) return in_quotes(draft.key) + colon_ + write(draft, indent);
  const Span key = source_->span(old->key_begin, old->span.begin);
  return std::string(key.text()) +
         write(draft, has(key.text(), "\n") ? indent_at(key.end) : indent);
}

std::string FlowWriter::fresh(const Draft& draft, const std::string& indent) const {
  using enum Value::Kind;
  if (draft.kind == String) return in_quotes(draft.text);
  if (draft.kind == Null) return "null";
  if (draft.kind == Bool) return lower(draft.text);
  if (draft.kind != Array && draft.kind != Object) return display(draft.text);

  const std::string lead = one_line_ ? "" : line_end_ + indent + step_;
  const std::string comma = one_line_ && colon_ != ":" ? ", " : ",";
  std::string text = draft.kind == Array ? "[" : "{";
  for (const Draft& each : draft.items) {
    text.append(text.size() > 1 ? comma : "")
        .append(lead)
        .append(item(draft, each, one_line_ ? indent : indent + step_));
  }
  if (!one_line_ && !draft.items.empty()) text += line_end_ + indent;
  return text + (draft.kind == Array ? "]" : "}");
}

std::string FlowWriter::edited(const Draft& draft) const {
  const Value& old = *draft.origin;
  // What lies between the items. Anything but blanks and commas would be lost.
  std::vector<std::string_view> gaps;
  uint32_t at = old.span.begin + 1;
  const auto add_gap = [&](uint32_t end) {
    if (end < at ||
        gaps.emplace_back(source_->span(at, end).text()).find_first_not_of(", \t\r\n") !=
            std::string_view::npos)
      throw Uneditable();
  };
  for (const Value& each : old.items()) {
    add_gap(item_begin(each));
    at = each.span.end;
  }
  add_gap(old.span.end - 1);

  const bool own_lines = has(gaps[0], "\n");
  const std::string_view blank = colon_ == ":" ? "" : " ";
  const std::string separator =
      gaps.size() > 2 ? std::string(gaps[1]) : "," + std::string(own_lines ? gaps[0] : blank);
  std::string text = old.span.text()[0] + std::string(gaps[0]);
  for (const Draft& each : draft.items) {
    const bool in_place = each.origin != nullptr && each.origin >= old.first_item &&
                          each.origin < old.first_item + old.item_count;
    const size_t index = in_place ? static_cast<size_t>(each.origin - old.first_item) : 0;
    if (&each != draft.items.data()) text += index > 0 ? gaps[index] : separator;
    text += item(draft, each, indent_at(item_begin(in_place ? *each.origin : old.items().back())));
  }
  return text.append(gaps.back()) + old.span.text().back();
}

std::string to_json(const Draft& draft) { return FlowWriter().write(draft, "") + "\n"; }

}  // namespace rolecall
