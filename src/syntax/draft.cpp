#include "rolecall/syntax/draft.h"

#include "rolecall/text/strings.h"

namespace rolecall {

Draft Draft::of(const Value& value) {
  Draft draft{value.kind, std::string(value.key), std::string(value.text), {}, &value};
  draft.items.reserve(value.items().size());
  for (const Value& item : value.items()) draft.items.push_back(of(item));
  return draft;
}

Draft Draft::string(std::string text) {
  return {.kind = Value::Kind::String, .text = std::move(text)};
}

Draft Draft::strings(const std::vector<std::string>& texts) {
  if (texts.size() == 1) return string(texts[0]);
  Draft draft = list({});
  for (const std::string& text : texts) draft.items.push_back(string(text));
  return draft;
}

Draft Draft::list(std::vector<Draft> items) {
  return {.kind = Value::Kind::Array, .items = std::move(items)};
}

Draft& Draft::operator[](std::string_view name) {
  Draft* found = find_first(items, [&](const Draft& member) { return member.key == name; });
  return found != nullptr ? *found : items.emplace_back(Draft{.key = std::string(name)});
}

void Draft::set(std::string_view name, Draft value) {
  value.key = name;
  (*this)[name] = std::move(value);
}

void Draft::erase(std::string_view name) {
  std::erase_if(items, [&](const Draft& member) { return member.key == name; });
}

bool Draft::is_intact() const {
  return origin != nullptr &&
         std::ranges::equal(items, origin->items(), [](const Draft& item, const Value& old) {
           return item.origin == &old && item.is_intact();
         });
}

}  // namespace rolecall
