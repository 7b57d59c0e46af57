// The properties of a resource that no rule has used. Each becomes a gap, unless rules/access.yaml
// says that it gives no access, or it is plainly a policy or a role.

#include "../importers.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "stack_holders.h"

namespace rolecall {
namespace {

bool is_unset(const Value& value) {
  return value.kind == Value::Kind::Null || !value || (value.is_array() && value.items().empty()) ||
         (value.is_string() && value.text.empty());
}

/// Whether a policy of the holder gives access by the holder's own tags.
bool tests_own_tags(const Holder& holder) {
  return std::ranges::any_of(holder.grants, [](const Grant& grant) {
    return icontains(encode_json(*grant.policy->node), "aws:PrincipalTag/");
  });
}

/// Whether a type's entry says that the property at `path` needs no gap.
bool is_harmless(const Value& entry, std::string_view path, const Value& value) {
  if (value.kind == Value::Kind::Null) return true;
  if (!entry || is_listed(path, entry["not-ignored"])) return false;
  const std::string_view name = after_last(path, '.');
  return is_listed(name, entry["ignores"]) || is_listed(name, access_rules("always-ignored")) ||
         is_listed(path, entry["summarised"]) || (entry["off-by-default"] && value.text == "false");
}

/// The name that an item of a list gives itself, if any.
std::string_view own_name_of(const Value& item) {
  return item["metadata"] ? item["metadata"]["name"].text
                          : property(item, "name", "serviceAccountName").text;
}

std::string joined_path(std::string_view start, std::string_view key) {
  return start.empty() ? std::string(key) : format_text("{}.{}", start, key);
}

}  // namespace

void StackHolders::add_leftover_gap(const Reading& reading, const Leftover& part) {
  writer_.add_gap(
      holder_of(reading.declaration), part.shown,
      in_place_of(part.value,
                  arena_.object(std::array{keyed(arena_.keep_text(part.shown), part.value)},
                                part.value.span)),
      part.guard, reading.rule.entry["only-changes"] ? Gap::Kind::Context : Gap::Kind::Uncompared);
}

bool StackHolders::add_own_policy(const Reading& reading, const Leftover& part) {
  if (!icontains(part.shown, "polic")) return false;
  const bool may_be_policy = part.value.is_object() || part.value.text.contains("Statement");
  const Values decoded = may_be_policy ? decode_data(part.value) : Values();
  if (decoded.size() != 1 || !is_policy(decoded[0], false)) return false;
  // A module or an unknown type may have several policies, which go to different roles.
  const bool is_resource_policy = reading.rule.kind == TypeRule::Kind::Plain &&
                                  part.path == part.shown && !part.path.contains('.');
  const Declaration& declaration = reading.declaration;
  Holder& holder =
      is_resource_policy
          ? holder_of(declaration)
          : writer_.holder(format_text("{} of {}", part.shown, names_.at(&declaration)),
                           declaration.address + part.shown, part.value.span);
  add_document({holder, part.guard}, Grant::Use::Permissions, part.value, declaration);
  return true;
}

void StackHolders::add_plain_leftover(const Reading& reading, const Leftover& part) {
  const Declaration& declaration = reading.declaration;
  const std::string_view name = after_last(part.path, '.');
  if (is_unset(part.value) || is_listed(name, access_rules("not-access-words"))) return;
  const Value* kind = find_first(access_rules("gives").items(), [&](const Value& each) {
    return part.value.kind != Value::Kind::Bool && is_listed(name, each);
  });
  const std::string_view cluster = property(declaration.properties, "cluster_name").text;
  for (const auto& [item, guard] : unguarded_items(part.value)) {
    const Value& reference = item.is_object() ? property(item, "arn", "id", "name") : item;
    if (kind != nullptr && !reference.text.empty()) {
      holder_named(kind->key, reference, declaration)
          .assignments.push_back({format_text("is given to {}{}{}", names_.at(&declaration),
                                              cluster.empty() ? "" : " of cluster ", cluster),
                                  reference.span, part.guard + guard});
    } else if (kind == nullptr && is_access_word(name)) {
      if (!add_own_policy(reading, {item, part.path, part.shown, part.guard + guard}))
        add_leftover_gap(reading, {item, part.path, part.shown, part.guard + guard});
    } else if (kind != nullptr && !item.items().empty() && !item["launch_template_specification"]) {
      add_leftover_gap(reading, {item, part.path, part.shown, part.guard + guard});
    } else {
      for (const Value& member : item.items()) {
        const std::string path = joined_path(part.path, member.key);
        add_plain_leftover(reading, {member, path, path, part.guard + guard});
      }
    }
  }
}

void StackHolders::add_nested_leftovers(const Reading& reading, const Leftover& part,
                                        const Value& listed, std::string_view key) {
  const auto [object, guard] = unguarded(listed);
  const std::string shown = key.empty() ? part.shown : joined_path(part.shown, key);
  if (!object.is_object()) {
    add_leftover_gap(reading, {object, part.path, shown, part.guard + guard});
    return;
  }
  for (const Value& member : object.items())
    add_leftover(reading, {member, joined_path(part.path, member.key),
                           joined_path(shown, member.key), part.guard + guard});
}

void StackHolders::add_leftover(const Reading& reading, const Leftover& part) {
  const Value& entry = reading.rule.entry;
  const Value& value = part.value;
  // A module may have a default other than an empty value.
  if (is_harmless(entry, part.path, value) ||
      (is_unset(value) && !reading.declaration.full_type.starts_with("module")))
    return;
  const std::string_view name = after_last(part.path, '.');
  const bool is_block = is_listed(name, entry["blocks"]);
  if (is_listed(name, entry["maps"]) && value.is_object()) {
    for (const Value& member : value.items())
      add_nested_leftovers(reading, part, member, member.key);
  } else if (is_block && value.is_array()) {
    for (const Value& item : value.items())
      add_nested_leftovers(reading, part, item, own_name_of(item));
  } else if (is_block && value.is_object()) {
    add_nested_leftovers(reading, part, value, "");
  } else if (!add_own_policy(reading, part)) {
    add_leftover_gap(reading, part);
  }
}

void StackHolders::add_leftovers(Reading& reading) {
  const Declaration& declaration = reading.declaration;
  const Value& properties = declaration.properties;
  const bool is_plain = reading.rule.kind == TypeRule::Kind::Plain || reading.rule.entry["plain"];
  const std::string guard = declaration.guard + declaration.provider;
  if (!properties.is_object() && properties)
    add_leftover_gap(reading, {properties, "", "its properties", guard});
  if (!is_plain && !reading.rule.entry) {
    writer_.add_gap(holder_of(declaration), "its type or condition",
                    arena_.string(declaration.full_type, declaration.span), guard);
  }
  for (const Value& member :
       properties.is_object() ? properties.items() : std::span<const Value>()) {
    // A plan lists what AWS has filled in as well, which is no part of the code.
    if (reading.used.contains(&member) || (member.defaulted && stack_.generated)) continue;
    const std::string key(member.key);
    if (member.spread) {
      add_leftover_gap(reading, {member, key, "its properties", guard});
    } else if (is_plain) {
      add_plain_leftover(reading, {member, key, key, declaration.guard});
    } else {
      add_leftover(reading, {member, key, key, guard});
    }
  }
  if (is_listed(declaration.full_type, access_rules("default-policy"))) {
    const bool has_own =
        !property(properties, "policy", "KeyPolicy", "PolicyDocument").text.empty() ||
        property(properties, "KeyPolicy", "PolicyDocument", "FileSystemPolicy").is_object();
    writer_.add_gap(holder_of(declaration), "whether it has AWS's default policy",
                    ValueArena::boolean(has_own, declaration.span), "", Gap::Kind::Context);
  }
}

void StackHolders::add_tags(const Declaration& declaration) {
  if (declaration.full_type != "aws_iam_role" && declaration.full_type != "aws_iam_user") return;
  Holder& holder = holder_of(declaration);
  if (!tests_own_tags(holder)) return;
  const Value tags = arena_.list(
      std::array{property(declaration.properties, "tags"), stack_.default_tags}, declaration.span);
  writer_.add_gap(holder, "the tags that its policies test", tags, "", Gap::Kind::Context);
}

}  // namespace rolecall
