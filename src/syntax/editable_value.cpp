// Builds and changes `EditableValue` trees. rewrite.cpp turns them back into text.

#include "rolecall/syntax/editable_value.h"

#include "rolecall/text/strings.h"

namespace rolecall {

EditableValue EditableValue::of(const Value& value) {
  EditableValue edited{value.kind, std::string(value.key), std::string(value.text), {}, &value};
  edited.items.reserve(value.items().size());
  for (const Value& item : value.items()) edited.items.push_back(of(item));
  return edited;
}

EditableValue EditableValue::string(std::string text) {
  return {.kind = Value::Kind::String, .text = std::move(text)};
}

EditableValue EditableValue::strings(const std::vector<std::string>& texts) {
  if (texts.size() == 1) return string(texts[0]);
  EditableValue edited = list({});
  for (const std::string& text : texts) edited.items.push_back(string(text));
  return edited;
}

EditableValue EditableValue::list(std::vector<EditableValue> items) {
  return {.kind = Value::Kind::Array, .items = std::move(items)};
}

EditableValue& EditableValue::operator[](std::string_view name) {
  EditableValue* found =
      find_first(items, [&](const EditableValue& member) { return member.key == name; });
  return found != nullptr ? *found : items.emplace_back(EditableValue{.key = std::string(name)});
}

void EditableValue::set(std::string_view name, EditableValue value) {
  value.key = name;
  (*this)[name] = std::move(value);
}

void EditableValue::erase(std::string_view name) {
  std::erase_if(items, [&](const EditableValue& member) { return member.key == name; });
}

bool EditableValue::is_intact() const {
  return origin != nullptr && std::ranges::equal(items, origin->items(),
                                                 [](const EditableValue& item, const Value& old) {
                                                   return item.origin == &old && item.is_intact();
                                                 });
}

}  // namespace rolecall
