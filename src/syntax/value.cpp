// Member lookup for `Value`, and the error messages of the `expect_` helpers.

#include "rolecall/syntax/value.h"

#include <ranges>

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {

std::span<const Value> Value::as_list() const {
  if (is_array()) return items();
  return {this, kind == Kind::Missing || kind == Kind::Null ? 0U : 1U};
}

const Value& Value::operator[](std::string_view name) const {
  static constexpr Value kMissing;
  if (!is_object()) return kMissing;
  for (const Value& member : std::views::reverse(items())) {
    if (member.key == name) return member;
  }
  return kMissing;
}

std::string_view Value::kind_name() const {
  switch (kind) {
    case Kind::Bool: return "a Boolean";
    case Kind::Number: return "a number";
    case Kind::String: return "a string";
    case Kind::Array: return "a list";
    case Kind::Object: return "an object";
    case Kind::Unknown: return "a placeholder";
    default: return "null";
  }
}

void Value::set_items(std::span<const Value> items, const Source& owner) {
  first_item = owner.keep_all(items).data();
  item_count = static_cast<uint32_t>(items.size());
}

Error error_at(Span span, std::string_view message) {
  if (!span) return Error{std::string(message)};
  const Position at = span.source->position(span.begin);
  return Error{
      format_text("{}:{}:{}: {}", span.source->path().shown(), at.line, at.column, message)};
}

void expect_keys_among(const Value& object, std::span<const std::string_view> known) {
  if (!object.is_object()) {
    throw error_at(object.span,
                   format_text("expected an object with {}, found {}",
                               join_words(known, "or", known.size()), object.kind_name()));
  }
  for (const Value& member : object.items()) {
    if (!contains(known, member.key)) {
      throw error_at(member.key_span(), format_text("unknown key \"{}\"{}", member.key,
                                                    suggestion(member.key, known)));
    }
    if (const Value& last = object[member.key]; &last != &member) {
      throw error_at(last.key_span(), format_text("the key \"{}\" is repeated", member.key));
    }
  }
}

std::string_view text_or(const Value& value, std::string_view otherwise) {
  if (!value) return otherwise;
  if (!value.is_scalar()) {
    throw error_at(value.span, format_text("expected text, found {}", value.kind_name()));
  }
  return value.text;
}

std::string_view expect_text(const Value& object, std::string_view name) {
  const std::string_view text = text_or(object[name], {});
  if (text.empty()) throw error_at(object.span, format_text("\"{}\" is missing", name));
  return text;
}

std::vector<std::string_view> expect_texts(const Value& value) {
  std::vector<std::string_view> texts;
  for (const Value& item : value.as_list()) texts.push_back(text_or(item, {}));
  return texts;
}

size_t expect_choice(const Value& value, std::initializer_list<std::string_view> choices) {
  const std::string_view text = text_or(value, *choices.begin());
  const auto* found = std::ranges::find(choices, text);
  if (found == choices.end()) {
    throw error_at(value.span,
                   format_text("unknown value \"{}\"{}", text, suggestion(text, choices)));
  }
  return static_cast<size_t>(found - choices.begin());
}

bool expect_bool(const Value& value) {
  if (value.kind == Value::Kind::Bool) return iequals(value.text, "true");  // YAML allows True
  return expect_choice(value, {"false", "true"}) == 1;
}

std::span<const Value> expect_members(const Value& value) {
  if (value && value.kind != Value::Kind::Null && !value.is_object()) {
    throw error_at(value.span,
                   format_text("expected keys with values, found {}", value.kind_name()));
  }
  return value.items();
}

}  // namespace rolecall
