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

/// Whether a `count` has the form `condition ? 1 : 0`, or the reverse.
bool is_zero_or_one(const hcl::Expression& count) {
  using enum hcl::Expression::Kind;
  if (count.kind == Number) return count.text == "0" || count.text == "1";
  if (count.kind == Group) return is_zero_or_one(count.parts[0]);
  return count.kind == Conditional && is_zero_or_one(count.parts[1]) &&
         is_zero_or_one(count.parts[2]);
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
                                               Names names, Truth exists, const std::string& guard,
                                               Expansion& into) {
  if (into.resources.size() == kMostInstances)
    throw LimitError(
        block.header,
        format_text("this block expands to over the limit of {} instances", kMostInstances));
  arena_.spend(sizeof(ResourceInstance) * 4);
  ResourceInstance& resource = run_.resources.emplace_back(
      ResourceInstance{this, &block, aligned_address(prefix_ + address), names,
                       exists & (call_ == nullptr ? Truth::Yes : call_->exists)});
  if (arena_.is_exact()) resource.guard = (call_ == nullptr ? "" : call_->guard) + guard;
  resource.handle = arena_.unknown(resource.address, block.header);
  run_.by_handle[resource.handle.text] = &resource;
  return *into.resources.emplace_back(&resource);
}

Value ModuleInstance::repetitions(const Expression& node, const std::string& name,
                                  const Names* names) {
  const Value given = evaluate(node, names);
  if (!arena_.is_exact()) return given || name.empty() ? given : arena_.unknown(name, node.span);
  return given && (!given.is_string() || !has_symbol(given.text)) ? given
                                                                  : exact_unknown(node, names);
}

Value ModuleInstance::single_instance(const std::string& address, const hcl::Block& block,
                                      Expansion& into) {
  const hcl::Block* lifecycle =
      find_first(block.blocks, [](const hcl::Block& inner) { return inner.type == "lifecycle"; });
  const hcl::Attribute* enabled = lifecycle == nullptr ? nullptr : lifecycle->find("enabled");
  if (enabled == nullptr) return add_resource(address, block, {}, Truth::Yes, "", into).handle;
  const Value given = repetitions(enabled->value, address, nullptr);
  const Truth exists = truth_of(given);
  std::string guard = exists == Truth::Maybe ? guard_for(given) : "";
  if (exists == Truth::No) guard = guard_of_disabled(enabled->value, nullptr);
  if (exists == Truth::No && guard.empty()) return ValueArena::null(block.header);
  return add_resource(address, block, {}, exists, guard, into).handle;
}

Value ModuleInstance::add_keyed(const std::string& address, const hcl::Block& block,
                                const std::pair<Value, Value>& each, Truth exists,
                                const std::string& guard, Expansion& into) {
  const auto& [key, value] = each;
  const hcl::Attribute* count = block.find("count");
  // One instance stands for an unknown number of them, so its index is unknown too.
  const bool is_any = arena_.is_exact() && count != nullptr && exists != Truth::Yes &&
                      !is_zero_or_one(count->value);
  const std::array members = {keyed(count != nullptr ? "index" : "key",
                                    is_any ? arena_.unknown("count.index", block.header) : key),
                              keyed("value", value, value.key_span())};
  const std::string suffix =
      count != nullptr ? format_text("[{}]", key.text) : format_text("[\"{}\"]", key.text);
  const Names names{count != nullptr ? "count" : "each", arena_.object(members, block.header)};
  Value handle =
      keyed(key.text, add_resource(address + suffix, block, names, exists, guard, into).handle);
  handle.spread = exists == Truth::Maybe;
  return handle;
}

Value ModuleInstance::instances_of(const std::string& address, const hcl::Block& block,
                                   Expansion& into) {
  const hcl::Attribute* count = block.find("count");
  const hcl::Attribute* each = block.find("for_each");
  if (count == nullptr && each == nullptr) return single_instance(address, block, into);

  const Expression& code = (count != nullptr ? count : each)->value;
  const auto add = [&](const Value& key, const Value& value, Truth exists,
                       const std::string& guard) {
    return add_keyed(address, block, {key, value}, exists, guard, into);
  };
  Value given = repetitions(code, address, nullptr);
  Values handles;
  if (count != nullptr) {
    const std::optional<double> number = parse_number(given.text);
    for (size_t i = 0; static_cast<double>(i) < number.value_or(1); ++i)
      handles.push_back(add(arena_.number(static_cast<double>(i), block.header), given,
                            number ? Truth::Yes : Truth::Maybe, number ? "" : guard_for(given)));
  } else {
    given.is_set = given.is_array();
    for_each(given, [&](const Value& key, const Value& value, const std::string& guard) {
      handles.push_back(add(key, value, guard.empty() ? Truth::Yes : Truth::Maybe, guard));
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
  const std::string guard = handles.empty() ? guard_of_disabled(code, nullptr) : "";
  if (handles.empty() && (arena_.is_exact() ? !guard.empty() : reusable_ && holds_policy(block))) {
    const Value key = stand_in_key(block, arena_);
    result.made_of =
        arena_
            .standing_for("",
                          add(key, arena_.unknown("each.value", block.header), Truth::No, guard),
                          block.header)
            .made_of;
  }
  return result;
}

ModuleInstance::Expansion& ModuleInstance::expand(const std::string& address,
                                                  const hcl::Block& block) {
  const auto [entry, is_new] = expansions_.try_emplace(&block);
  if (is_new)
    once(entry->second.value, true, block.header,
         [&] { return instances_of(address, block, entry->second); });
  return entry->second;
}

void ModuleInstance::add_dynamic_blocks(const hcl::Block& block, const Names* names, Values& all) {
  const std::string_view type = kind_of(block);
  const hcl::Block* content =
      find_first(block.blocks, [](const hcl::Block& inner) { return inner.type == "content"; });
  const hcl::Attribute* each = block.find("for_each");
  const hcl::Attribute* iterator = block.find("iterator");
  const auto add = [&](const Value& key, const Value& value, const std::string& guard) {
    const Names inner{
        iterator == nullptr ? type : iterator->value.text,
        arena_.object(std::array{keyed("key", key), keyed("value", value)}, block.header), names};
    Value made = body(*content, &inner);
    made.computed = true;
    all.push_back(guard.empty() ? made : arena_.guarded(made, guard));
  };
  const size_t count = all.size();
  if (content == nullptr || each == nullptr ||
      !for_each(repetitions(each->value, "", names), add)) {
    all.push_back(arena_.unknown(format_text("dynamic {}", type), block.header));
  } else if (const std::string guard = all.size() == count && type == "statement"
                                           ? guard_of_disabled(each->value, names)
                                           : "";
             !guard.empty()) {
    add(arena_.unknown("statement.key", block.header),
        arena_.unknown("statement.value", block.header), guard);
  }
}

Value ModuleInstance::blocks_named(const hcl::Block& parent, std::string_view type,
                                   const Names* names) {
  Values all;
  Span first;
  for (const hcl::Block& block : parent.blocks) {
    if (kind_of(block) != type) continue;
    if (!first) first = block.header;
    if (block.type == "dynamic") {
      add_dynamic_blocks(block, names, all);
    } else {
      all.push_back(body(block, names));
    }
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
    const bool runs_commands = name == "provisioner" && arena_.is_exact();
    if ((is_meta_argument(name) && !runs_commands) ||
        std::ranges::count(members, name, &Value::key) > 0)
      return;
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
