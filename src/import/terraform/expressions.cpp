// Evaluates HCL expressions: literals, string templates, collections, `for` loops, splats,
// conditionals and operators.

#include <cmath>
#include <set>
#include <utility>

#include "evaluator.h"
#include "functions.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/syntax/compose.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

using Form = hcl::Expression::Kind;

constexpr size_t kDeepestEvaluation = 1200;

/// Builds an object. If keys repeat, the last value wins, or with `groups` (the `...` of a `for`
/// expression) they are collected in a list.
Value object_of(const Values& members, bool groups, Span span, ValueArena& arena) {
  std::vector<Values> gathered;
  std::unordered_map<std::string_view, size_t> index;
  for (const Value& member : members) {
    const auto [entry, is_new] = index.try_emplace(member.key, gathered.size());
    (is_new ? gathered.emplace_back() : gathered[entry->second]).push_back(member);
  }
  Values unique;
  unique.reserve(gathered.size());
  for (const Values& same : gathered)
    unique.push_back(groups ? keyed(same[0].key, arena.list(same, span)) : same.back());
  return arena.object(unique, span);
}

/// Whether `object_of` would merge, or fail to group, members that are optional or have unknown
/// keys.
bool may_merge(const Values& members, bool groups) {
  std::unordered_map<std::string_view, size_t> counts;
  for (const Value& member : members) ++counts[member.key];
  return std::ranges::any_of(members, [&](const Value& member) {
    return (member.spread || has_symbol(member.key)) && (groups || counts[member.key] > 1);
  });
}

Value arithmetic(std::string_view op, double left, double right, Span span, ValueArena& arena) {
  if (op[0] == '<') return ValueArena::boolean(op == "<" ? left < right : left <= right, span);
  if (op[0] == '>') return ValueArena::boolean(op == ">" ? left > right : left >= right, span);
  if (op == "+" || op == "-") return arena.number(op == "+" ? left + right : left - right, span);
  if (op == "*") return arena.number(left * right, span);
  return right == 0 ? Value()
                    : arena.number(op == "/" ? left / right : std::fmod(left, right), span);
}

}  // namespace

Value ModuleInstance::evaluate(const Expression& node, const Names* names) {
  arena_.spend(24);
  if (++run_.depth > kDeepestEvaluation)
    throw LimitError(node.span, format_text("references are nested over the limit of {} levels",
                                            kDeepestEvaluation));
  const Names* outer = std::exchange(run_.names, names);
  Value result = dispatch(node, names);
  run_.names = outer;
  --run_.depth;
  return result;
}

Value ModuleInstance::dispatch(const Expression& node, const Names* names) {
  switch (node.kind) {
    case Form::Null: return {.kind = Value::Kind::Null, .span = node.span};
    case Form::Bool: return {.kind = Value::Kind::Bool, .span = node.span, .text = node.text};
    case Form::Number:
      return {.kind = Value::Kind::Number,
              .span = node.span,
              .text = node.text.size() == 1
                          ? node.text
                          : arena_.number(parse_number(node.text).value_or(0), {}).text};
    case Form::Text: return {.kind = Value::Kind::String, .span = node.span, .text = node.text};
    case Form::Template: return text(node, names);
    case Form::Group: return evaluate(node.parts[0], names);
    case Form::Tuple: return tuple(node, names);
    case Form::Object: return object(node, names);
    case Form::Splat: return splat(node, names);
    case Form::Conditional: return conditional(node, names);
    case Form::Binary: return binary(node, names);
    case Form::Call: return note_pick(node, {}, call(node, names));
    default: break;
  }
  if (const std::optional<Value> found = root_reference(node, names)) return *found;
  const Value base = evaluate(node.parts[0], names);
  if (node.kind == Form::Attribute)
    return note_pick(node, base,
                     lookup(base, {.kind = Value::Kind::String, .text = node.text}, node.span));
  if (node.kind == Form::Index)
    return note_pick(node, base, lookup(base, evaluate(node.parts[1], names), node.span));
  if (node.kind == Form::For) return note_pick(node, base, loop(node, base, names));
  if (node.kind == Form::Repetition) return note_pick(node, base, repetition(node, base, names));
  if (!base || has_symbol(base.text)) return base ? unknown_for(node) : base;
  if (node.text == "!") return ValueArena::boolean(truth_of(base) == Truth::No, node.span);
  const auto number = parse_number(base.text);
  return number ? arena_.number(0 - *number, node.span) : Value();
}

Value ModuleInstance::unknown_for(const Expression& node, Values inputs) {
  if (arena_.is_exact()) return exact_unknown(node, run_.names);
  // Include the loop keys that the expression uses, so that each iteration gets its own unknown.
  for (const Names* each = run_.names; each != nullptr; each = each->outer) {
    const Value& key =
        each->value.is_object() ? property(each->value, "key", "index") : each->value;
    if (!each->name.empty() && key.is_scalar() && node.span.text().contains(each->name))
      inputs.push_back(key);
  }
  const std::string name = prefix_ + expression_name(node.span);
  const std::string code = prefix_ + std::string(node.span.text());
  arena_.spend(code.size() / 8);
  return inputs.empty() && name == code ? arena_.unknown(name, node.span)
                                        : arena_.unknown_result(name, code, inputs, node.span);
}

std::string ModuleInstance::guard_for(const Value& condition, bool holds) {
  if (!arena_.is_exact()) return "?";
  // An instance that may not exist has its own.
  if (const auto instance = run_.by_handle.find(condition.text); instance != run_.by_handle.end() &&
                                                                 condition.is_unknown() &&
                                                                 !instance->second->guard.empty())
    return instance->second->guard;
  return std::string(arena_.guard(without_handles(condition), holds));
}

Value ModuleInstance::item(const Expression& node, const Names* names) {
  Value value = evaluate(node, names);
  if (!value && arena_.is_exact() && !is_summary_) {
    value = exact_unknown(node, names);
    run_.may_fail_on.push_back(value);
  }
  value.spread = false;
  return anchor_ || !value ? value : placed(value, node.span);
}

Value ModuleInstance::text(const Expression& node, const Names* names) {
  if (node.parts.size() == 1 && node.parts[0].kind == Form::Group)
    return evaluate(node.parts[0], names);
  if (node.parts.empty() || (node.parts.size() == 1 && node.parts[0].kind == Form::Text)) {
    return {.kind = Value::Kind::String,
            .span = node.span,
            .text = node.parts.empty() ? "" : node.parts[0].text};
  }
  Composer composer;
  for (const Expression& part : node.parts) {
    const Value value = evaluate(part, names);
    if (!value.is_scalar() && !value.is_unknown()) return {};
    arena_.spend(value.text.size() + sizeof(Piece));
    if (part.kind != Form::Group && !value.computed) {
      composer.append_written(value.text, value.span);
    } else if (part.kind != Form::Group && value.made_of != nullptr &&
               !value.made_of->pieces.empty()) {
      composer.append_part(value, 0, value.text.size());
    } else {
      composer.append_result(value.text, part.span);
    }
  }
  return composer.finish(node.span, arena_.owner());
}

Value ModuleInstance::repetition(const Expression& node, const Value& collection,
                                 const Names* names) {
  Composer composer;
  bool known = true;
  const bool valid =
      for_each(collection, [&](const Value& key, const Value& value, const std::string& guard) {
        const Names with_key{node.key_name, key, names};
        const Names with_value{node.text, value, &with_key};
        const Value part = evaluate(node.parts[1], &with_value);
        known = known && part && guard.empty();
        composer.append_result(part.text, node.parts[1].span);
        arena_.spend(part.text.size() + sizeof(Piece));
      });
  if (!valid) return {};
  return known ? composer.finish(node.span, arena_.owner()) : unknown_for(node);
}

Value ModuleInstance::tuple(const Expression& node, const Names* names) {
  Values items;
  items.reserve(node.parts.size());
  for (const Expression& part : node.parts) {
    // One faulty item should not hide a whole policy.
    const Value value = item(part, names);
    items.push_back(keyed({}, value ? value : unknown_for(part)));
  }
  return arena_.with_items({.kind = Value::Kind::Array, .span = node.span}, items);
}

Value ModuleInstance::object(const Expression& node, const Names* names) {
  Values members;
  members.reserve(node.parts.size() / 2);
  for (size_t i = 0; i < node.parts.size(); i += 2) {
    const Value key = evaluate(node.parts[i], names);
    const Value value = item(node.parts[i + 1], names);
    members.push_back(
        keyed(key.text.empty() && !key.is_string() ? unknown_for(node.parts[i]).text : key.text,
              value ? value : unknown_for(node.parts[i + 1]), node.parts[i].span));
  }
  return arena_.with_items({.kind = Value::Kind::Object, .span = node.span}, members);
}

bool ModuleInstance::for_each(const Value& collection, const Visit& visit) {
  const auto some = [&](std::string_view part) {
    return unknown_part(collection, format_text("[{}]", part), arena_, collection.span);
  };
  if (collection.is_unknown()) visit(some("key"), some("*"), guard_for(collection));
  if (!collection.is_array() && !collection.is_object()) return collection.is_unknown();
  Values items = collection.is_object()
                     ? sorted_members(collection)
                     : Values(collection.items().begin(), collection.items().end());
  bool is_shifted = false;  // an earlier item may be absent, so the index is not known
  for (size_t i = 0; i < items.size(); ++i) {
    auto [value, guard] = unguarded(items[i]);
    if (std::exchange(value.spread, false)) guard += guard_for(value);
    Value key = collection.is_object() ? Value{.kind = Value::Kind::String,
                                               .computed = true,
                                               .span = value.key_span(),
                                               .text = value.key}
                                       : arena_.number(static_cast<double>(i), value.span);
    if (is_shifted)
      key = arena_.unknown_result(
          "an index", key.text, std::array{arena_.list(std::span(items).first(i), {})}, value.span);
    is_shifted = is_shifted || (!guard.empty() && arena_.is_exact() && collection.is_array() &&
                                !collection.is_set);
    visit(collection.is_set ? value : key, value, guard);
  }
  return true;
}

Value ModuleInstance::loop(const Expression& node, const Value& collection, const Names* names) {
  const bool makes_object = node.parts.size() == 4;
  Values items;
  bool failed = false;
  std::set<std::string_view> keys;

  const bool valid =
      for_each(collection, [&](const Value& key, const Value& value, const std::string& guard) {
        const Names with_key{node.key_name, key, names};
        const Names with_value{node.text, value, &with_key};
        const Value filter = evaluate(node.parts[1], &with_value);
        const Truth wanted = truth_of(filter);
        failed = failed || (!filter && arena_.is_exact());
        if (wanted == Truth::No) return;
        Value result = evaluate(node.parts[2], &with_value);
        const Value name = makes_object ? evaluate(node.parts[3], &with_value)
                                        : Value{.kind = Value::Kind::String};
        failed = failed || !result || !name;
        result = keyed(name.text, result, makes_object ? name.span : Span());
        result.spread = false;
        if (const std::string guards = guard + (wanted == Truth::Maybe ? guard_for(filter) : "");
            !guards.empty())
          result = arena_.guarded(result, guards);
        const bool must_differ = makes_object && !node.expands && !result.spread;
        failed =
            failed || (must_differ && !has_symbol(name.text) && !keys.insert(name.text).second);
        items.push_back(result);
      });
  if (!valid || failed) return {};
  if (arena_.is_exact() && makes_object && may_merge(items, node.expands)) return unknown_for(node);
  return makes_object ? object_of(items, node.expands, node.span, arena_)
                      : arena_.list(items, node.span);
}

Value ModuleInstance::splat(const Expression& node, const Names* names) {
  const Value source = evaluate(node.parts[0], names);
  if (!source) return {};
  if (source.is_unknown() && !run_.by_handle.contains(source.text)) return unknown_for(node);
  Values items;
  for (const auto& [element, guard] : unguarded_items(source)) {
    const bool maybe = element.spread || !guard.empty();
    const Names with_element{"", element, names};
    Value& result = items.emplace_back(keyed({}, evaluate(node.parts[1], &with_element)));
    if (!result) return {};
    result.spread = false;
    if (maybe) result = arena_.guarded(result, guard + (element.spread ? guard_for(element) : ""));
  }
  return arena_.list(items, node.span);
}

Value ModuleInstance::conditional(const Expression& node, const Names* names) {
  const Value condition = evaluate(node.parts[0], names);
  if (!condition) return {};
  if (const Truth holds = truth_of(condition); holds != Truth::Maybe)
    return evaluate(node.parts[holds == Truth::Yes ? 1 : 2], names);
  const Value yes = evaluate(node.parts[1], names);
  const Value no = evaluate(node.parts[2], names);
  if (yes && equals(yes, no) == Truth::Yes) return yes;
  // With an unknown condition, `on ? items : []` gives the items, each marked as possibly absent.
  const auto is_empty = [](const Value& value) {
    return (value.is_array() || value.is_object()) && value.items().empty();
  };
  const Value& full = is_empty(yes) ? no : yes;
  if (is_empty(yes) == is_empty(no) || full.items().empty()) return unknown_for(node, {yes, no});
  const std::string guard = guard_for(condition, is_empty(no));
  Values items(full.items().begin(), full.items().end());
  for (Value& each : items) each = arena_.guarded(each, guard);
  return placed(arena_.with_items(full, items), node.span);
}

Value ModuleInstance::binary(const Expression& node, const Names* names) {
  const auto as_value = [&](Truth result) {
    return result == Truth::Maybe ? unknown_for(node)
                                  : ValueArena::boolean(result == Truth::Yes, node.span);
  };
  const Value left = evaluate(node.parts[0], names);
  const bool logical = node.text == "&&" || node.text == "||";
  if (left && logical && truth_of(left) == truth(node.text == "||"))
    return as_value(truth_of(left));
  const Value right = evaluate(node.parts[1], names);
  if (!left || !right) return {};
  if (logical)
    return as_value(node.text == "&&" ? truth_of(left) & truth_of(right)
                                      : truth_of(left) | truth_of(right));
  if (node.text == "==" || node.text == "!=")
    return as_value(node.text == "==" ? equals(left, right) : ~equals(left, right));
  if (has_symbol(left.text) || has_symbol(right.text)) return unknown_for(node);
  const auto first = parse_number(left.text);
  const auto second = parse_number(right.text);
  return first && second ? arithmetic(node.text, *first, *second, node.span, arena_) : Value();
}

Value ModuleInstance::lookup(const Value& collection, const Value& key, Span span) {
  if (!key) return {};
  if (const auto resource =
          collection.is_unknown() ? run_.by_handle.find(collection.text) : run_.by_handle.end();
      resource != run_.by_handle.end()) {
    return resource->second->owner->attribute(*resource->second, key.text, span);
  }
  // A disabled block in a reusable module yields its placeholder instance (see `instances_of`).
  const bool is_disabled = collection.items().empty() && collection.made_of != nullptr &&
                           !collection.is_string() && !collection.is_unknown();
  const Value found =
      is_disabled ? *collection.made_of->structure : member_at(collection, key, arena_, span);
  // With an unknown `count` or `for_each`, one instance stands for all, so any key selects it.
  const Value only =
      found.is_unknown() && collection.items().size() == 1 ? collection.items()[0] : found;
  const auto instance = only.is_unknown() ? run_.by_handle.find(only.text) : run_.by_handle.end();
  if (!arena_.is_exact()) return instance != run_.by_handle.end() ? only : found;

  // An exact evaluation accepts only the instance's own key, as another would select another.
  if (instance != run_.by_handle.end() &&
      (is_disabled || only.key == key.text ||
       instance->second->names.value["index"].text == key.text)) {
    if (const std::string& guard = instance->second->guard; !guard.empty())
      run_.may_fail_on.push_back(arena_.string(guard, span));
    return only;
  }
  if (!found.is_unknown()) return found;
  Value result = found;
  if (holds_handle(collection) && !run_.by_handle.contains(found.text))
    result = arena_.hiding(bare_name(found),
                           arena_.list(std::array{without_handles(collection), key}, span), span);
  const bool is_member = std::ranges::any_of(collection.items(), [&](const Value& each) {
    return !each.spread && each.text.data() == found.text.data();
  });
  if (!is_member) run_.may_fail_on.push_back(result);
  return result;
}

}  // namespace rolecall::terraform
