// Enforces the evaluation budget, and gives unknown values their names and hashes, which must stay
// short and must not reveal secrets.

#include "values.h"

#include <boost/container_hash/hash.hpp>

#include <ranges>

#include "rolecall/eval/scalars.h"
#include "rolecall/syntax/compose.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr size_t kLargestEvaluation = size_t{192} << 20;
/// An unknown's name can be built from other names, so it needs a limit.
constexpr size_t kLongestName = 160;

/// Tells the parts of a guarded item from the argument of a YAML tag, which has no such name.
constexpr std::string_view kGuardedKey = "guarded item";

std::string clipped_name(std::string_view name) {
  if (name.size() <= kLongestName) return std::string(name);
  // An interpolation that is cut in two would leave its brace open.
  size_t end = std::min(name.find("${"), kLongestName / 2);
  while (end > 0 && is_continuation(name[end])) --end;
  return std::string(name.substr(0, end)) + "...";
}

Value unknown_value(std::string_view mark, Span span) {
  return {.kind = Value::Kind::Unknown, .computed = true, .span = span, .text = mark};
}

void encode_string(std::string_view text, std::string& out) {
  out += '"';
  for (const char c : text) {
    const size_t simple = std::string_view("\"\\\n\r\t").find(c);
    if (simple != std::string_view::npos) {
      out.append(1, '\\').append(1, "\"\\nrt"[simple]);
    } else if (static_cast<unsigned char>(c) < ' ' || c == '<' || c == '>' || c == '&') {
      out += format_text("\\u{:04x}", int{c});
    } else {
      out += c;
    }
  }
  out += '"';
}

/// The output is limited, because a small tree with shared items can expand to a huge text.
void encode_into(const Value& value, std::string& out, size_t depth) {
  if (out.size() > kLargestEvaluation / 4 || depth > kDeepestNesting)
    throw Error("a value is too large or too deep to encode");
  if (value.is_string()) {
    encode_string(value.text, out);
    return;
  }
  if (!value.is_array() && !value.is_object()) {
    out += value.is_scalar() || value.is_unknown() ? value.text : "null";
    return;
  }
  std::vector<const Value*> items;
  items.reserve(value.items().size());
  for (const Value& item : value.items()) items.push_back(&item);
  if (value.is_object()) std::ranges::sort(items, {}, &Value::key);
  out += value.is_array() ? '[' : '{';
  for (const Value* item : items) {
    if (item != items[0]) out += ',';
    if (value.is_object()) {
      encode_string(item->key, out);
      out += ':';
    }
    encode_into(*item, out, depth + 1);
  }
  out += value.is_array() ? ']' : '}';
}

}  // namespace

void ValueArena::spend(size_t amount) {
  spent_ += amount;
  if (spent_ > kLargestEvaluation)
    throw Error(format_text("evaluating {} goes over the limit of {} MiB of memory and work",
                            owner_.path().shown(), kLargestEvaluation >> 20));
}

std::string_view ValueArena::keep_text(std::string_view text) {
  spend(text.size());
  return owner_.keep(text);
}

Value ValueArena::string(std::string_view text, Span span) {
  return {.kind = Value::Kind::String, .computed = true, .span = span, .text = keep_text(text)};
}

Value ValueArena::number(double value, Span span) {
  return {.kind = Value::Kind::Number,
          .computed = true,
          .span = span,
          .text = keep_text(format_number(value))};
}

Value ValueArena::unknown(std::string_view name, Span span) {
  if (name.size() > kLongestName || has_symbol(name)) return unknown_result(name, name, {}, span);
  return unknown_value(keep_text(symbol("${" + std::string(name) + "}")), span);
}

void ValueArena::add_to_hash(size_t& hash, const Value& value) {
  spend(1 + (value.text.size() / 8));
  boost::hash_combine(hash, std::hash<std::string_view>()(value.text));
  boost::hash_combine(hash, value.item_count);
  if (is_exact()) boost::hash_combine(hash, static_cast<int>(value.kind));
  size_t members = 0;  // a sum, as their order means nothing
  for (const Value& item : value.items()) {
    size_t member = std::hash<std::string_view>()(item.key);
    add_to_hash(value.is_object() ? member : hash, item);
    members += value.is_object() ? member : 0;
  }
  boost::hash_combine(hash, members);
  if (value.is_unknown() && value.made_of != nullptr && value.made_of->structure != nullptr)
    add_to_hash(hash, *value.made_of->structure);
}

size_t ValueArena::hash_of(const Value& value) {
  size_t hash = 0;
  add_to_hash(hash, value);
  return hash;
}

Value ValueArena::unknown_result(std::string_view name, std::string_view operation,
                                 std::span<const Value> inputs, Span span) {
  size_t hash = std::hash<std::string_view>()(operation);
  for (const Value& input : inputs) add_to_hash(hash, input);
  std::string_view& mark = symbols_[hash];
  if (mark.empty()) {
    std::string shown = clipped_name(display(name));
    if (const size_t count = ++names_[shown]; count > 1 && !is_exact())
      shown += format_text(" #{}", count);
    const std::string fresh = symbol("${" + shown + "}", hash);
    mark =
        keep_text(is_exact() ? comparing_->symbols.try_emplace(hash, fresh).first->second : fresh);
  }
  return unknown_value(mark, span);
}

std::string_view ValueArena::guard(const Value& condition, bool holds) {
  const std::string name = condition.is_unknown() ? bare_name(condition) : "a condition";
  return unknown_result(holds ? name : format_text("not ({})", name), holds ? "if" : "unless",
                        {&condition, 1}, condition.span)
      .text;
}

Value ValueArena::guarded(Value item, std::string_view guard) {
  Value result = item;
  if (is_exact()) {
    const Value parts = list(std::array{item, string(guard, item.span)}, item.span);
    result =
        in_place_of(item, unknown_result("an optional item", "guarded", {&parts, 1}, item.span));
    result.made_of = standing_for("", keyed(kGuardedKey, parts), item.span).made_of;
  }
  result.spread = true;
  return result;
}

Unguarded unguarded(const Value& item) {
  const Value* parts = item.is_unknown() && item.spread && item.made_of != nullptr
                           ? item.made_of->structure
                           : nullptr;
  if (parts == nullptr || parts->key != kGuardedKey) return {item};
  Unguarded inner = unguarded(parts->items()[0]);
  inner.item.key = item.key;
  inner.guard += parts->items()[1].text;
  return inner;
}

std::vector<Unguarded> unguarded_items(const Value& list) {
  return {std::from_range, list.as_list() | std::views::transform(unguarded)};
}

bool holds_symbol(const Value& value) {
  return has_symbol(value.text) || has_symbol(value.key) ||
         std::ranges::any_of(value.items(), holds_symbol);
}

std::string bare_name(const Value& unknown) {
  const std::string name = display(unknown.text);
  return name.starts_with("${") ? name.substr(2, name.size() - 3) : name;
}

Value ValueArena::hiding(std::string_view name, const Value& hidden, Span span) {
  return hidden.text.empty() && hidden.items().empty()
             ? unknown(name, span)
             : unknown_result(name, name, {&hidden, 1}, span);
}

Value ValueArena::container(Value::Kind kind, std::span<const Value> items, Span span) {
  return with_items({.kind = kind, .computed = true, .span = span}, items);
}

Value ValueArena::with_items(Value old, std::span<const Value> items) {
  spend(items.size_bytes());
  old.set_items(items, owner_);
  // Count a shared item each time that it appears, since a walk of the tree visits every copy.
  size_t weight = 1;
  size_t depth = 0;
  for (const Value& item : items) {
    weight += std::max<size_t>(item.weight, 1);
    depth = std::max<size_t>(depth, item.depth);
  }
  if (weight > kLargestEvaluation / sizeof(Value) || depth >= kDeepestNesting)
    spend(kLargestEvaluation);
  old.weight = static_cast<uint32_t>(weight);
  old.depth = static_cast<uint8_t>(depth + 1);
  return old;
}

Value ValueArena::standing_for(std::string_view text, const Value& value, Span span) {
  Value result = string(text, span);
  const Provenance origin{.structure = &keep(value, owner_)};
  result.made_of = owner_.keep_all(std::span(&origin, 1)).data();
  return result;
}

Value ValueArena::encoded(const Value& value, Span span) {
  return value.is_unknown() ? placed(value, span) : standing_for(encode_json(value), value, span);
}

std::string expression_name(Span span) {
  // In an embedded source, such as a string in a .tf.json file, a secret is marked on the whole
  // enclosing string.
  const Span holder = in_file(span);
  if (holder.source->is_concealed() ||
      (holder != span && !holder.source->secrets_in(holder).empty()))
    return format_text("a value in {}", span.source->path().name());
  const std::vector<Span> secrets = span.source->secrets_in(span);
  const size_t size =
      secrets.empty() ? kLongestName * 2 : std::max(secrets[0].begin, span.begin) - span.begin;
  const std::string_view text = span.text().substr(0, size);
  size_t end = std::min(text.find("<<"), text.size());
  for (size_t at = 0; (at = text.find('{', at)) < end; ++at) {
    if (at == 0 || text[at - 1] != '$') end = at;
  }
  std::string name(text.substr(0, end));
  std::ranges::replace_if(name, is_blank, ' ');
  name.erase(std::ranges::unique(name, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
             name.end());
  return end < span.text().size() ? name + "..." : name;
}

Value keyed(std::string_view key, Value value, Span key_span) {
  const bool same_file = key_span.source == value.span.source;
  value.key = key;
  value.key_begin = same_file ? key_span.begin : 0;
  value.key_end = same_file ? key_span.end : 0;
  return value;
}

Value placed(Value value, Span span) {
  if (value.span == span) return value;
  // A literal string may hold JSON, so keep the mapping from its text to its original position.
  if (value.is_string() && !value.computed && value.made_of == nullptr &&
      value.text.contains('{')) {
    Composer composer;
    composer.append_written(value.text, value.span);
    value = composer.finish(span, *value.span.source);
  }
  value.computed = true;
  value.span = span;
  value.key_begin = value.key_end = 0;
  return value;
}

Value in_place_of(const Value& old, const Value& value) {
  return keyed(old.key, placed(value, old.span), old.key_end == 0 ? Span() : old.key_span());
}

bool same_name(std::string_view a, std::string_view b) {
  size_t i = 0;
  size_t j = 0;
  while (true) {
    while (i < a.size() && a[i] == '_') ++i;
    while (j < b.size() && b[j] == '_') ++j;
    if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
    if (to_lower(a[i++]) != to_lower(b[j++])) return false;
  }
}

const Value& property(const Value& object, std::string_view name, std::string_view alias,
                      std::string_view other) {
  static constexpr Value kMissing;
  if (object.is_array())
    return object.items().empty() ? kMissing : property(object.items()[0], name, alias, other);
  const Value* more = object.is_unknown() ? &object : &kMissing;
  for (const std::string_view wanted : {name, alias, other}) {
    for (const Value& member : wanted.empty() ? std::span<const Value>() : object.items()) {
      if (member.spread) more = &member;
      if (member && member.kind != Value::Kind::Null && same_name(member.key, wanted))
        return member;
    }
  }
  return *more;
}

bool is_open(const Value& value) {
  return value.is_unknown() || std::ranges::any_of(value.items(), &Value::spread);
}

Truth truth_of(const Value& value, bool otherwise) {
  if (!value || value.kind == Value::Kind::Null) return truth(otherwise);
  if (iequals(value.text, "true") || iequals(value.text, "false"))
    return truth(iequals(value.text, "true"));
  return Truth::Maybe;
}

std::string encode_json(const Value& value) {
  std::string out;
  encode_into(value, out, 0);
  return out;
}

Values decode_data(const Value& value) try {
  if (!value.is_string()) return {value};
  if (value.made_of != nullptr && value.made_of->structure != nullptr)
    return {*value.made_of->structure};
  return looks_like_json(value.text) ? Values{parse_embedded_json(value)}
                                     : parse_embedded_yaml(value);
} catch (const SyntaxError&) {
  return {{.kind = Value::Kind::Unknown,
           .computed = true,
           .span = value.span,
           .text = value.span.source->keep(
               symbol("<text that does not parse>", std::hash<std::string_view>()(value.text)))}};
}

}  // namespace rolecall
