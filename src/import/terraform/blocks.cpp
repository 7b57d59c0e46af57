// Expands `count`, `for_each` and `dynamic` blocks into instances, and evaluates a block's
// arguments on demand.

#include "evaluator.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

constexpr size_t kMostInstances = 10'000;

bool is_meta_argument(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "timeouts",
       "provisioner", "user_data", "user_data_base64"});
  return contains(kNames, name);
}

std::string_view kind_of(const hcl::Block& block) {
  return block.type == "dynamic" && !block.labels.empty() ? block.labels[0] : block.type;
}

bool holds_policy(const hcl::Block& block) {
  constexpr auto kTypes = std::to_array<std::string_view>(
      {"aws_iam_policy_document", "aws_iam_policy", "aws_iam_role_policy", "aws_iam_role"});
  return block.labels.size() == 2 && contains(kTypes, block.labels[0]);
}

/// The key for the placeholder instance of a disabled block, whose policy is still checked.
Value stand_in_key(const hcl::Block& block, ValueArena& arena) {
  return block.find("count") != nullptr ? arena.number(0, block.header)
                                        : arena.unknown("each.key", block.header);
}

}  // namespace

bool may_make_policy(const hcl::Expression& node) {
  const std::string_view text = node.span.text();
  return text.contains("Statement") || (text.contains("Effect") && text.contains("Action")) ||
         (text.contains("file(") && (icontains(text, "polic") || text.contains(".json")));
}

ResourceInstance& ModuleInstance::add_resource(const std::string& address, const hcl::Block& block,
                                               Names names, Truth exists, Expansion& into) {
  if (into.resources.size() == kMostInstances)
    throw LimitError(
        block.header,
        format_text("this block expands to over the limit of {} instances", kMostInstances));
  arena_.spend(sizeof(ResourceInstance) * 4);
  ResourceInstance& resource = run_.resources.emplace_back(
      ResourceInstance{this, &block, prefix_ + address, names,
                       exists & (call_ == nullptr ? Truth::Yes : call_->exists)});
  // An address shows only the name of an unknown key, so `diff` needs a gap to see it change.
  if (const std::string_view key = names.value["key"].text; exists == Truth::Yes && has_symbol(key))
    add_gap(Gap::Kind::Uncompared, block.header, resource.address, key);
  resource.handle = arena_.unknown(resource.address, block.header);
  run_.by_handle[resource.handle.text] = &resource;
  return *into.resources.emplace_back(&resource);
}

Value ModuleInstance::instances_of(const std::string& address, const hcl::Block& block,
                                   Expansion& into) {
  const hcl::Attribute* count = block.find("count");
  const hcl::Attribute* each = block.find("for_each");
  if (count == nullptr && each == nullptr)
    return add_resource(address, block, {}, Truth::Yes, into).handle;

  const auto add = [&](const Value& key, const Value& value, Truth exists) {
    const std::array members = {keyed(count != nullptr ? "index" : "key", key),
                                keyed("value", value, value.key_span())};
    const std::string suffix =
        count != nullptr ? format_text("[{}]", key.text) : format_text("[\"{}\"]", key.text);
    Value handle = keyed(key.text, add_resource(address + suffix, block,
                                                {count != nullptr ? "count" : "each",
                                                 arena_.object(members, block.header)},
                                                exists, into)
                                       .handle);
    handle.spread = exists == Truth::Maybe;
    return handle;
  };
  Value given = evaluate((count != nullptr ? count : each)->value, nullptr);
  if (!given) given = arena_.unknown(address, block.header);
  Values handles;
  if (count != nullptr) {
    const std::optional<double> number = parse_number(given.text);
    for (size_t i = 0; static_cast<double>(i) < number.value_or(1); ++i)
      handles.push_back(add(arena_.number(static_cast<double>(i), block.header), given,
                            number ? Truth::Yes : Truth::Maybe));
  } else {
    given.is_set = given.is_array();
    for_each(given, [&](const Value& key, const Value& value, bool maybe) {
      handles.push_back(add(key, value, maybe ? Truth::Maybe : Truth::Yes));
    });
  }
  Value result =
      count != nullptr ? arena_.list(handles, block.header) : arena_.object(handles, block.header);
  // If access entries come from a variable that is empty by default, each environment probably
  // supplies its own, so more entries may exist.
  if (given.defaulted && address.contains("aws_eks_access_"))
    add_gap(Gap::Kind::OutsideResources, block.header, prefix_ + address);
  // In a reusable module, callers may enable a policy that is disabled by default. Add one
  // placeholder instance, so that the policy is still checked.
  if (handles.empty() && reusable_ && holds_policy(block)) {
    const Value key = stand_in_key(block, arena_);
    result.made_of =
        arena_
            .standing_for("", add(key, arena_.unknown("each.value", block.header), Truth::No),
                          block.header)
            .made_of;
  }
  return result;
}

ModuleInstance::Expansion& ModuleInstance::expand(const std::string& address,
                                                  const hcl::Block& block) {
  const auto [entry, is_new] = expansions_.try_emplace(&block);
  if (is_new) entry->second.value = instances_of(address, block, entry->second);
  return entry->second;
}

Value ModuleInstance::blocks_named(const hcl::Block& parent, std::string_view type,
                                   const Names* names) {
  Values all;
  Span first;
  for (const hcl::Block& block : parent.blocks) {
    if (kind_of(block) != type) continue;
    if (!first) first = block.header;
    if (block.type != "dynamic") {
      all.push_back(body(block, names));
      continue;
    }
    const hcl::Block* content =
        find_first(block.blocks, [](const hcl::Block& inner) { return inner.type == "content"; });
    const hcl::Attribute* each = block.find("for_each");
    const hcl::Attribute* iterator = block.find("iterator");
    const bool valid =
        content != nullptr && each != nullptr &&
        for_each(
            evaluate(each->value, names), [&](const Value& key, const Value& value, bool maybe) {
              const Names inner{
                  iterator == nullptr ? type : iterator->value.text,
                  arena_.object(std::array{keyed("key", key), keyed("value", value)}, block.header),
                  names};
              all.push_back(body(*content, &inner));
              all.back().computed = true;
              all.back().spread = maybe;
              if (maybe)
                add_gap(Gap::Kind::Uncompared, block.header, format_text("dynamic {}", type),
                        each->value.span.text());
            });
    if (!valid) all.push_back(arena_.unknown(format_text("dynamic {}", type), block.header));
  }
  return first ? keyed(type, arena_.list(all, first), first) : Value();
}

Value ModuleInstance::body(const hcl::Block& block, const Names* names) {
  Values members;
  for (const hcl::Attribute& attribute : block.attributes) {
    const Value value = item(attribute.value, names);
    members.push_back(
        keyed(attribute.name, value ? value : unknown_for(attribute.value), attribute.name_span));
  }
  for (const hcl::Block& inner : block.blocks) {
    if (std::ranges::count(members, kind_of(inner), &Value::key) == 0)
      members.push_back(blocks_named(block, kind_of(inner), names));
  }
  return arena_.with_items({.kind = Value::Kind::Object, .span = block.span}, members);
}

Value ModuleInstance::setting(ResourceInstance& resource, std::string_view name) {
  const hcl::Attribute* attribute = resource.block->find(name);
  const hcl::Block* block = find_first(
      resource.block->blocks, [&](const hcl::Block& inner) { return kind_of(inner) == name; });
  if (attribute == nullptr && block == nullptr) return {};
  const auto [entry, is_new] =
      resource.settings.try_emplace(attribute != nullptr ? attribute->name : kind_of(*block));
  return once(entry->second, is_new, attribute != nullptr ? attribute->name_span : block->header,
              [&, key = entry->first] {
                if (attribute == nullptr)
                  return blocks_named(*resource.block, key, &resource.names);
                const Value value = item(attribute->value, &resource.names);
                // In a module summary, an input that the caller omits is missing rather than
                // unknown.
                if (!value && is_summary_) return value;
                return keyed(key, value ? value : unknown_for(attribute->value),
                             attribute->name_span);
              });
}

Value ModuleInstance::settings(ResourceInstance& resource, bool all) {
  Values members;
  const auto add = [&](std::string_view name) {
    if (is_meta_argument(name) || std::ranges::count(members, name, &Value::key) > 0) return;
    if (const Value value = setting(resource, name)) members.push_back(value);
  };
  for (const hcl::Attribute& attribute : resource.block->attributes) {
    if (all || attribute.name.contains("polic") || may_make_policy(attribute.value))
      add(attribute.name);
  }
  for (const hcl::Block& inner : resource.block->blocks) {
    if (&inner == annotation_block(resource)) continue;
    if (all || kind_of(inner).contains("inline_policy")) add(kind_of(inner));
  }
  return arena_.with_items({.kind = Value::Kind::Object, .span = resource.block->span}, members);
}

Value ModuleInstance::document(ResourceInstance& resource) {
  if (!resource.document)
    resource.document =
        arena_.encoded(policy_document(settings(resource, true), resource.block->header, arena_),
                       resource.block->header);
  return *resource.document;
}

}  // namespace rolecall::terraform
