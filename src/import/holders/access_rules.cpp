// Matches types, properties and files against the lists in rules/access.yaml.

#include "access_rules.h"

#include "rolecall/import/import.h"
#include "rolecall/syntax/builtin.h"
#include "rolecall/text/glob.h"

namespace rolecall {
namespace {

std::string without_underscores(std::string_view name) {
  std::string plain(name);
  std::erase(plain, '_');
  return plain;
}

bool matches_any(std::string_view text, const Value& patterns) {
  return std::ranges::any_of(patterns.items(), [&](const Value& pattern) {
    return text.starts_with(pattern.text.substr(0, pattern.text.find('*'))) &&
           glob(pattern.text, text);
  });
}

}  // namespace

const Value& access_rules(std::string_view section) {
  static const Value& rules = builtin_document("access.yaml");
  return rules[section];
}

TypeRule rule_for(std::string_view type) {
  using enum TypeRule::Kind;
  if (const Value& entry = access_rules("compared")[type]) return {Compared, entry};
  if (matches_any(type, access_rules("unrelated"))) return {Unrelated};
  if (matches_any(type, access_rules("plain"))) return {Plain};
  return {matches_any(type, access_rules("only-grants")) ? OnlyGrants : Unknown};
}

bool is_listed(std::string_view name, const Value& patterns) {
  const std::string plain = without_underscores(name);
  return std::ranges::any_of(patterns.items(), [&](const Value& pattern) {
    return glob(without_underscores(pattern.text), plain, Case::Ignore);
  });
}

bool is_access_word(std::string_view name) {
  return is_listed(name, access_rules("access-words")) &&
         !is_listed(name, access_rules("not-access-words"));
}

bool may_give_access_unread(std::string_view name) {
  const Value& files = access_rules("unread-files");
  return matches_any(name, files["names"]) ||
         std::ranges::contains(files["extensions"].items(), after_last(name, '.'), &Value::text);
}

bool gives_access_unread(const Source& source) {
  const Value& files = access_rules("unread-files");
  const std::string_view name = source.path().name();
  return matches_any(name, files["names"]) ||
         (may_give_access_unread(name) &&
          std::ranges::any_of(files["marks"].items(), [&](const Value& mark) {
            return source.text().contains(mark.text);
          }));
}

}  // namespace rolecall
