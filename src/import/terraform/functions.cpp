// Looks up a Terraform function by name, and checks that its arguments are known well enough to
// call it. Also holds equality and indexing for values that may be unknown.

#include "functions.h"

#include <re2/re2.h>

#include <cmath>
#include <set>
#include <unordered_map>

#include "rolecall/eval/scalars.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

bool holds_optional_list(const Value& list) {
  return std::ranges::any_of(list.items(), [](const Value& item) {
    return item.is_array() ? holds_optional_list(item) : unguarded(item).item.is_array();
  });
}

/// Whether it is not known if a member of one of the maps replaces a member of an earlier one.
bool may_override(std::span<const Value> maps) {
  std::set<std::string_view> keys;
  bool has_earlier = false;
  for (const Value& map : maps) {
    const auto is_doubtful = [&](const Value& member) {
      return member.spread && (has_symbol(member.key) || keys.contains(member.key));
    };
    if (has_earlier && (map.is_unknown() || std::ranges::any_of(map.items(), is_doubtful)))
      return true;
    has_earlier = has_earlier || map.is_unknown() || !map.items().empty();
    for (const Value& member : map.items()) keys.insert(member.key);
  }
  return false;
}

bool meets(const Value& argument, Function::Needs needs) {
  using enum Function::Needs;
  if (needs == Nothing) return true;
  return needs == Shapes ? !argument.is_unknown()
                         : !is_open(argument) && (needs == Items || !holds_symbol(argument));
}

}  // namespace

const Value& Call::operator[](size_t index) const {
  static constexpr Value kMissing;
  return index < arguments.size() ? arguments[index] : kMissing;
}

std::optional<int64_t> Call::integer(size_t index) const {
  const std::optional<double> value = parse_number((*this)[index].text);
  return value && std::abs(*value) < 1e15 && *value == std::floor(*value)
             ? std::optional(static_cast<int64_t>(*value))
             : std::nullopt;
}

Value Call::unknown() const {
  return arena.unknown_result(expression_name(span), name, arguments, span);
}

Value unknown_part(const Value& whole, std::string_view suffix, ValueArena& arena, Span span) {
  return arena.unknown_result(bare_name(whole) + std::string(suffix), suffix, {&whole, 1}, span);
}

Value call_function(const Call& call) {
  static const auto table = [] {
    std::unordered_map<std::string_view, const Function*> all;
    for (const auto functions :
         {string_functions(), collection_functions(), conversion_functions()}) {
      for (const Function& function : functions) all[function.name] = &function;
    }
    return all;
  }();
  const auto found = table.find(call.name);
  if (found == table.end()) return call.unknown();
  const Function& function = *found->second;
  if (call.arguments.size() < function.least_arguments) return {};
  for (const Value& argument : call.arguments) call.arena.spend(argument.item_count * size_t{8});
  return std::ranges::all_of(call.arguments,
                             [&](const Value& argument) { return meets(argument, function.needs); })
             ? function.apply(call)
             : call.unknown();
}

bool is_exact(const Call& call) {
  constexpr auto kKeepUnknowns = std::to_array<std::string_view>(
      {"alltrue",    "anytrue",    "chomp",    "coalesce",  "coalescelist", "concat",
       "contains",   "distinct",   "element",  "indent",    "index",        "join",
       "jsondecode", "jsonencode", "length",   "list",      "nonsensitive", "sensitive",
       "setproduct", "setunion",   "slice",    "tobool",    "tolist",       "tomap",
       "tonumber",   "toset",      "tostring", "trimspace", "values",       "yamldecode",
       "yamlencode", "zipmap"});
  if (contains(kKeepUnknowns, call.name) || std::ranges::none_of(call.arguments, holds_symbol))
    return true;
  const bool is_closed = std::ranges::none_of(call.arguments, is_open);
  if (call.name == "keys" || call.name == "one") return is_closed;
  if (call.name == "lookup")
    return !is_open(call[0]) && !has_symbol(call[1].text) &&
           std::ranges::none_of(call[0].items(), has_symbol, &Value::key);
  if (call.name == "format" || call.name == "formatlist") {
    static const LazyRE2 kPlainVerbs = {R"((?:[^%]|%[sv%])*)", RE2::Latin1};
    return !has_symbol(call[0].text) && RE2::FullMatch(call[0].text, *kPlainVerbs) &&
           (is_closed || call.name == "format");
  }
  // An unknown string may be empty, and an optional item may be a list.
  if (call.name == "compact")
    return std::ranges::none_of(
        call[0].items(), [](const Value& item) { return item.is_unknown() && !item.spread; });
  if (call.name == "flatten") return !holds_optional_list(call[0]);
  return call.name == "merge" && !may_override(call.arguments);
}

Truth equals(const Value& a, const Value& b) {
  if (a.is_unknown() && a.text == b.text) return Truth::Yes;
  if (is_open(a) || is_open(b)) return Truth::Maybe;
  if (a.kind != b.kind || a.item_count != b.item_count) return Truth::No;
  if (a.items().empty()) {
    if (a.text == b.text) return Truth::Yes;
    return has_symbol(a.text) || has_symbol(b.text) ? match(escaped(a.text), b.text) : Truth::No;
  }
  return all(a.items(), [&](const Value& item) {
    return equals(
        item, a.is_array() ? b.items()[static_cast<size_t>(&item - a.first_item)] : b[item.key]);
  });
}

Value member_at(const Value& collection, const Value& key, ValueArena& arena, Span span) {
  const auto unknown = [&] {
    const bool is_written = !key.span || (!key.computed && span.contains(key.span));
    return collection.is_unknown() && is_written
               ? unknown_part(collection, "." + std::string(key.text), arena, span)
               : arena.unknown_result(expression_name(span), "." + std::string(key.text),
                                      {&collection, 1}, span);
  };
  if (collection.is_unknown()) return unknown();
  if (collection.is_object()) {
    arena.spend(collection.item_count / 4);
    if (const Value& found = collection[key.text]) return found;
  } else if (!collection.is_array()) {
    return {};
  } else if (const auto index = parse_number(key.text);
             index && *index >= 0 && *index < collection.item_count) {
    const auto earlier = collection.items().first(static_cast<size_t>(*index) + 1);
    if ((earlier.size() > 64 && !arena.is_exact()) || std::ranges::none_of(earlier, &Value::spread))
      return earlier.back();
  }
  const bool has_unknown_key =
      arena.is_exact() && std::ranges::any_of(collection.items(), has_symbol, &Value::key);
  return is_open(collection) || has_symbol(key.text) || has_unknown_key ? unknown() : Value();
}

Values sorted_members(const Value& object) {
  Values members(object.items().begin(), object.items().end());
  std::ranges::stable_sort(members, {}, &Value::key);
  return members;
}

}  // namespace rolecall::terraform
