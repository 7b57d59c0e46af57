// Converts the arguments of Terraform's `aws_iam_policy_document` and Pulumi's `getPolicyDocument`
// to an IAM policy, merging source and override documents by Sid.

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "stack.h"

namespace rolecall {
namespace {

Value renamed(std::string_view key, const Value& value) {
  return keyed(key, value, value.key_end == 0 ? Span() : value.key_span());
}

/// Rewrites Terraform's `&{aws:username}` to IAM's `${aws:username}`, and drops nulls from lists.
Value with_variables_spelt(const Value& value, ValueArena& arena) {
  if (value.is_string() && value.text.contains("&{"))
    return in_place_of(value, arena.string(replace_all(value.text, "&{", "${"), value.span));
  const auto needs_it = [](const Value& item) {
    return item.text.contains("&{") || item.kind == Value::Kind::Null;
  };
  if (std::ranges::none_of(value.items(), needs_it)) return value;
  Values items;
  for (const Value& item : value.items()) {
    if (item.kind != Value::Kind::Null) items.push_back(with_variables_spelt(item, arena));
  }
  return arena.with_items(value, items);
}

/// Adds to the list under `member`'s key, or adds the member.
void merge_member(Values& members, const Value& member, ValueArena& arena) {
  Value* old = find_first(members, [&](const Value& other) { return other.key == member.key; });
  if (old == nullptr) {
    members.push_back(member);
    return;
  }
  Values items(old->as_list().begin(), old->as_list().end());
  items.insert(items.end(), member.as_list().begin(), member.as_list().end());
  *old = in_place_of(*old, arena.list(items, old->span));
}

std::string_view name_in(const Value& value, ValueArena& arena, Span span) {
  return value.text.empty() ? arena.unknown("name", span).text : value.text;
}

/// For a list that IAM requires to be non-empty. If it evaluates to empty, as with a variable that
/// defaults to `[]`, assume that the real value is set elsewhere, and return an unknown.
Value needed(const Value& list, ValueArena& arena) {
  const bool is_blank = list.is_array() && list.items().empty() && list.computed;
  return is_blank ? in_place_of(list, arena.unknown(expression_name(list.span), list.span)) : list;
}

Value principals_of(const Value& blocks, ValueArena& arena) {
  Values members;
  for (const Value& block : blocks.as_list()) {
    const Value& type = property(block, "type");
    const Value& identifiers = property(block, "identifiers");
    if (!type.is_string() || has_symbol(type.text) || !identifiers)
      return arena.unknown_from("principals", blocks, blocks.span);
    // The provider writes a bare "*" for this type; in a trust policy IAM takes it as AWS's.
    merge_member(members, renamed(type.text == "*" ? "AWS" : type.text, identifiers), arena);
  }
  return arena.object(members, blocks.span);
}

Value conditions_of(const Value& blocks, ValueArena& arena) {
  std::vector<std::pair<Value, Values>> operators;
  for (const Value& block : blocks.as_list()) {
    const Value& test = property(block, "test");
    const Value& variable = property(block, "variable");
    const Value values = needed(property(block, "values"), arena);
    if (!test || !values || block.is_unknown())
      return arena.unknown_from("conditions", blocks, blocks.span);
    auto* entry =
        find_first(operators, [&](const auto& other) { return other.first.text == test.text; });
    if (entry == nullptr) entry = &operators.emplace_back(test, Values());
    // A member's key and value must be in one file, and the key here is `variable`'s expression.
    const Value near = values.span.source == variable.span.source || !variable
                           ? values
                           : placed(values, variable.span);
    merge_member(entry->second,
                 keyed(name_in(variable, arena, block.span), with_variables_spelt(near, arena),
                       variable.span),
                 arena);
  }
  Values members;
  members.reserve(operators.size());
  for (const auto& [test, keys] : operators)
    members.push_back(
        keyed(name_in(test, arena, blocks.span), arena.object(keys, test.span), test.span));
  return arena.object(members, blocks.span);
}

Value statement_of(const Value& block, ValueArena& arena) {
  if (const auto [inner, guard] = unguarded(block); !guard.empty())
    return arena.guarded(statement_of(inner, arena), guard);
  if (!block.is_object()) return block;
  // A dynamic statement with unknown actions only forwards what the module's callers pass, so treat
  // the whole statement as unknown.
  if (block.spread && property(block, "actions").is_unknown() &&
      property(block, "not_actions").is_unknown())
    return in_place_of(block, arena.unknown("statement", block.span));
  Values members;
  const auto add = [&](std::string_view key, const Value& value) {
    if (value && (!value.is_array() || !value.items().empty()))
      members.push_back(renamed(key, with_variables_spelt(value, arena)));
  };
  const auto has_any = [](const Value& blocks) { return !blocks.as_list().empty(); };
  add("Sid", property(block, "sid"));
  const Value& effect = property(block, "effect");
  add("Effect", effect ? effect : arena.string("Allow", block.span));
  add("Action", property(block, "actions"));
  add("NotAction", property(block, "not_actions"));
  const bool needs_resources =
      !has_any(property(block, "not_resources")) && !has_any(property(block, "principals"));
  const Value& resources = property(block, "resources");
  add("Resource", needs_resources ? needed(resources, arena) : resources);
  add("NotResource", property(block, "not_resources"));
  if (const Value& blocks = property(block, "principals"); has_any(blocks))
    add("Principal", principals_of(blocks, arena));
  if (const Value& blocks = property(block, "not_principals"); has_any(blocks))
    add("NotPrincipal", principals_of(blocks, arena));
  if (const Value& blocks = property(block, "condition", "conditions"); has_any(blocks))
    add("Condition", conditions_of(blocks, arena));

  // A statement cannot have both Action and NotAction, so if both are present and NotAction is
  // unknown, it must be empty. The same goes for Resource and Principal.
  for (const auto& [plain, twin] :
       {std::pair("Action", "NotAction"), std::pair("Resource", "NotResource"),
        std::pair("Principal", "NotPrincipal")}) {
    const auto is_unknown_twin = [&](const Value& member) {
      return member.key == twin && member.is_unknown();
    };
    if (std::ranges::count(members, plain, &Value::key) > 0 &&
        std::erase_if(members, is_unknown_twin) > 0 && arena.is_exact())
      return in_place_of(block, arena.hiding("statement", block, block.span));
  }
  return arena.with_items(block, members);
}

/// A statement replaces an earlier one with the same Sid.
void add_statement(Values& statements, const Value& statement) {
  const std::string_view sid = statement["Sid"].text;
  Value* same = sid.empty() ? nullptr : find_first(statements, [&](const Value& other) {
    return other["Sid"].text == sid;
  });
  (same != nullptr ? *same : statements.emplace_back()) = statement;
}

void add_documents(Values& statements, const Value& documents, ValueArena& arena) {
  for (const Value& text : documents.as_list()) {
    if (text.kind == Value::Kind::Null || (text.is_string() && text.text.empty())) continue;
    if (const auto [inner, guard] = unguarded(text); !guard.empty()) {
      Values optional;
      add_documents(optional, inner, arena);
      for (const Value& statement : optional) statements.push_back(arena.guarded(statement, guard));
      continue;
    }
    // Optional documents may never be used together, so they are not merged but checked separately.
    if (text.spread) {
      statements.push_back(arena.unknown_from("statements", text, text.span));
      continue;
    }
    for (const Value& document : decode_data(text)) {
      if (!document.is_object()) statements.push_back(text.is_unknown() ? text : document);
      for (const Value& statement : document["Statement"].as_list())
        add_statement(statements, statement);
    }
  }
}

}  // namespace

Value policy_document(const Value& settings, Span span, ValueArena& arena) {
  Values statements;
  add_documents(statements, property(settings, "source_policy_documents", "source_json"), arena);
  for (const Value& block : property(settings, "statement", "statements").as_list())
    add_statement(statements, statement_of(block, arena));
  add_documents(statements, property(settings, "override_policy_documents", "override_json"),
                arena);
  const Value& version = property(settings, "version");
  const std::array members = {
      keyed("Version", version ? version : arena.string("2012-10-17", span)),
      keyed("Statement", arena.list(statements, span), span)};
  Value document = arena.object(members, settings.span);
  document.computed = settings.computed;
  return document;
}

}  // namespace rolecall
