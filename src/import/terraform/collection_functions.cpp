// Terraform's functions on lists, maps and sets. An item with `spread` set stands for any number of
// items, which lets `concat` and `merge` keep the known items beside an unknown argument.

#include <array>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "functions.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

using enum Function::Needs;

/// Turns an unknown collection into one item that stands for any number of its items.
Value spreading(Value value) {
  value.spread = true;
  value.key = value.text;
  value.key_end = 0;
  return value;
}

bool is_null(const Value& value) { return value.kind == Value::Kind::Null; }

void flatten_into(const Value& value, bool maybe, Values& items) {
  for (const Value& item : value.items()) {
    if (item.is_array()) {
      flatten_into(item, maybe || item.spread, items);
    } else {
      items.push_back(item);
      items.back().spread = maybe || item.spread || item.is_unknown();
    }
  }
}

Values distinct_items(std::span<const Value> items) {
  std::set<std::string> seen;
  Values unique;
  for (const Value& item : items) {
    if (seen.insert(encode_json(item)).second) unique.push_back(item);
  }
  return unique;
}

Value as_set(const Call& call, std::span<const Value> items) {
  Values unique = distinct_items(items);
  std::ranges::stable_sort(unique, {}, [](const Value& item) {
    return std::pair(item.kind == Value::Kind::Number ? parse_number(item.text).value_or(0) : 0,
                     item.text);
  });
  Value set = call.list(unique);
  set.is_set = true;
  return set;
}

Value concat(const Call& call) {
  Values items;
  for (const Value& list : call.arguments) {
    if (!list.is_array() && !list.is_unknown()) return {};
    if (list.is_unknown()) items.push_back(spreading(list));
    items.insert(items.end(), list.items().begin(), list.items().end());
  }
  return call.list(items);
}

Value merge(const Call& call) {
  Values members;
  std::map<std::string_view, size_t> index;
  for (const Value& map : call.arguments) {
    if (!map.is_object() && !map.is_unknown() && !is_null(map)) return {};
    if (map.is_unknown()) members.push_back(spreading(map));
    for (const Value& member : map.items()) {
      const auto [entry, is_new] = index.try_emplace(member.key, members.size());
      (is_new ? members.emplace_back() : members[entry->second]) = member;
    }
  }
  return call.arena.object(members, call.span);
}

Value length(const Call& call) {
  if (!call[0].is_string())
    return call[0].is_array() || call[0].is_object() ? call.number(call[0].item_count) : Value();
  return has_symbol(call[0].text) ? call.unknown()
                                  : call.number(static_cast<double>(std::ranges::count_if(
                                        call[0].text, std::not_fn(is_continuation))));
}

Value lookup(const Call& call) {
  if (!call[0].is_object() && !call[0].is_unknown()) return {};
  const Value found = member_at(call[0], call[1], call.arena, call.span);
  return found ? found : call[2];
}

Value element(const Call& call) {
  const auto index = call.integer(1);
  const auto size = static_cast<int64_t>(call[0].item_count);
  if (!index || size == 0 || !call[0].is_array())
    return has_symbol(call[1].text) ? call.unknown() : Value();
  const Value& first = call[0].items()[0];
  if (is_open(call[0])) return *index == 0 && !first.spread ? first : call.unknown();
  return call[0].items()[static_cast<size_t>(((*index % size) + size) % size)];
}

Value coalesce(const Call& call) {
  const auto is_set = [&](const Value& value) {
    return call.name == "coalescelist"
               ? is_open(value) || !value.items().empty()
               : !is_null(value) && !(value.is_string() && value.text.empty());
  };
  const Value* found = find_first(call.arguments, is_set);
  if (found == nullptr) return {};
  return is_open(*found) && found != &call.arguments.back() ? call.unknown() : *found;
}

Value keys_or_values(const Call& call) {
  if (!call[0].is_object()) return {};
  Values items = sorted_members(call[0]);
  for (Value& item : call.name == "keys" ? std::span(items) : std::span<Value>()) {
    const bool maybe = item.spread;
    item = call.arena.string(item.key, item.key_span());
    item.spread = maybe;
  }
  return call.list(items);
}

Value index_of(const Call& call) {
  for (size_t i = 0; i < call[0].item_count; ++i) {
    const Truth same = equals(call[0].items()[i], call[1]);
    if (same != Truth::No)
      return same == Truth::Yes ? call.number(static_cast<double>(i)) : call.unknown();
  }
  return {};
}

Value slice(const Call& call) {
  const auto begin = call.integer(1);
  const auto end = call.integer(2);
  if (!begin || !end || *begin < 0 || *begin > *end || std::cmp_greater(*end, call[0].item_count))
    return {};
  return call.list(
      call[0].items().subspan(static_cast<size_t>(*begin), static_cast<size_t>(*end - *begin)));
}

Value range(const Call& call) {
  const auto at = [&](size_t i, double otherwise) {
    return parse_number(call[i].text).value_or(otherwise);
  };
  const double start = call.arguments.size() > 1 ? at(0, 0) : 0;
  const double limit = at(call.arguments.size() > 1 ? 1 : 0, 0);
  const double step = at(2, limit < start ? -1 : 1);
  Values items;
  while (true) {
    const double next = start + (step * static_cast<double>(items.size()));
    if (!(step > 0 ? next < limit : next > limit)) break;
    if (items.size() == 1024) return {};  // Terraform's own limit
    items.push_back(call.number(next));
  }
  return call.list(items);
}

Value zipmap(const Call& call) {
  if (call[0].item_count != call[1].item_count) return {};
  Values members;
  for (size_t i = 0; i < call[0].item_count; ++i)
    members.push_back(keyed(call[0].items()[i].text, call[1].items()[i]));
  return merge(
      {call.name, std::array{call.arena.object(members, call.span)}, call.span, call.arena});
}

Value setproduct(const Call& call) {
  Values rows = {call.list({})};
  for (const Value& list : call.arguments) {
    call.arena.spend(rows.size() * list.items().size() * sizeof(Value));
    Values longer;
    for (const Value& row : rows) {
      for (const Value& item : list.items()) {
        Values items(row.items().begin(), row.items().end());
        items.push_back(item);
        longer.push_back(call.list(items));
      }
    }
    rows = std::move(longer);
  }
  return call.list(rows);
}

Value set_difference(const Call& call) {
  Values items(call[0].items().begin(), call[0].items().end());
  for (const Value& other : call.arguments.subspan(1)) {
    std::set<std::string> known;
    for (const Value& item : other.items()) known.insert(encode_json(item));
    std::erase_if(items, [&](const Value& item) {
      return known.contains(encode_json(item)) == (call.name == "setsubtract");
    });
  }
  return as_set(call, items);
}

Value chunklist(const Call& call) {
  const auto size = call.integer(1);
  if (!size || *size < 0) return {};
  Values chunks;
  for (auto rest = call[0].items(); !rest.empty(); rest = rest.subspan(chunks.back().item_count)) {
    chunks.push_back(call.list(
        rest.first(*size == 0 ? rest.size() : std::min(rest.size(), static_cast<size_t>(*size)))));
  }
  return call.list(chunks);
}

Value rearranged(const Call& call) {
  Values items(call[0].items().begin(), call[0].items().end());
  if (call.name == "reverse") std::ranges::reverse(items);
  if (call.name == "sort") std::ranges::stable_sort(items, {}, &Value::text);
  if (call.name == "compact")
    std::erase_if(items, [](const Value& item) { return item.text.empty(); });
  if (call.name == "distinct") items = distinct_items(items);
  return call[0].is_array() ? call.list(items) : Value();
}

Value flatten(const Call& call) {
  Values items;
  flatten_into(call[0], false, items);
  return call.list(items);
}

Value one(const Call& call) {
  if (call[0].item_count > 1) return is_open(call[0]) ? call.unknown() : Value();
  return call[0].items().empty() ? ValueArena::null(call.span) : call[0].items()[0];
}

Truth is_true(const Value& item) { return item.spread ? Truth::Maybe : truth_of(item); }

Value transpose(const Call& call) {
  std::map<std::string_view, Values> keys;
  for (const Value& member : sorted_members(call[0])) {
    for (const Value& item : member.items()) keys[item.text].push_back(call.string(member.key));
  }
  Values members;
  members.reserve(keys.size());
  for (const auto& [name, list] : keys) members.push_back(keyed(name, call.list(list)));
  return call.arena.object(members, call.span);
}

Value matchkeys(const Call& call) {
  if (call[0].item_count != call[1].item_count) return {};
  Values items;
  for (size_t i = 0; i < call[0].item_count; ++i) {
    if (std::ranges::count(call[2].items(), call[1].items()[i].text, &Value::text) > 0)
      items.push_back(call[0].items()[i]);
  }
  return call.list(items);
}

constexpr auto kCollectionFunctions = std::to_array<Function>({
    {"alltrue", 1, Shapes,
     [](const Call& call) { return call.answer(all(call[0].items(), is_true)); }},
    {"anytrue", 1, Shapes,
     [](const Call& call) { return call.answer(any(call[0].items(), is_true)); }},
    {"chunklist", 2, Items, chunklist},
    {"coalesce", 1, Nothing, coalesce},
    {"coalescelist", 1, Nothing, coalesce},
    {"compact", 1, Shapes, rearranged},
    {"concat", 1, Nothing, concat},
    {"contains", 2, Shapes,
     [](const Call& call) {
       return call.answer(any(call[0].items(), [&](const Value& item) {
         return equals(item, call[1]) & (item.spread ? Truth::Maybe : Truth::Yes);
       }));
     }},
    {"distinct", 1, Shapes, rearranged},
    {"element", 2, Shapes, element},
    {"flatten", 1, Shapes, flatten},
    {"index", 2, Items, index_of},
    {"keys", 1, Shapes, keys_or_values},
    {"length", 1, Items, length},
    {"list", 0, Nothing, [](const Call& call) { return call.list(call.arguments); }},
    {"lookup", 2, Nothing, lookup},
    {"matchkeys", 3, AllKnown, matchkeys},
    {"merge", 0, Nothing, merge},
    {"one", 1, Shapes, one},
    {"range", 1, AllKnown, range},
    {"reverse", 1, Shapes, rearranged},
    {"setintersection", 1, AllKnown, set_difference},
    {"setproduct", 2, Items, setproduct},
    {"setsubtract", 2, AllKnown, set_difference},
    {"setunion", 1, Nothing, [](const Call& call) { return as_set(call, concat(call).items()); }},
    {"slice", 3, Items, slice},
    {"sort", 1, Shapes, rearranged},
    {"toset", 1, Shapes,
     [](const Call& call) {
       if (call[0].is_array()) return as_set(call, call[0].items());
       return is_null(call[0]) ? call[0] : Value();
     }},
    {"transpose", 1, AllKnown, transpose},
    {"values", 1, Shapes, keys_or_values},
    {"zipmap", 2, Items, zipmap},
});

}  // namespace

std::span<const Function> collection_functions() { return kCollectionFunctions; }

}  // namespace rolecall::terraform
