// Searches the generated tables in place: actions by hash or by sorted prefix, managed policies by
// binary search, and condition keys by scanning.

#include "rolecall/catalog/catalog.h"

#include <algorithm>
#include <array>

#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"

namespace rolecall::catalog {
namespace {

constexpr auto kCore = std::to_array<std::string_view>(
    {"autoscaling", "ec2", "ecr", "eks", "eks-auth", "iam", "s3", "sqs", "sts"});

template <typename Row>
std::span<const Row> rows(std::span<const Row> table, Range range) {
  return table.subspan(range.first, range.count);
}

/// Whether the catalog's key `listed`, which may hold a `*`, matches `key`. A service's keys share
/// a prefix, so comparing the last character first rejects most of them quickly.
bool names_key(std::string_view listed, std::string_view key) {
  return (listed.ends_with('*') ||
          (!key.empty() && to_lower(listed.back()) == to_lower(key.back()))) &&
         glob(listed, key, Case::Ignore);
}

const Key* find_in(std::span<const Key> keys, std::string_view name) {
  const auto found =
      std::ranges::find_if(keys, [&](const Key& key) { return names_key(key.name.view(), name); });
  return found == keys.end() ? nullptr : &*found;
}

// The catalog lists keys in three places: on the action, on its use of a resource type, and on the
// resource type itself.
template <typename Test>
bool any_key(const Action& action, std::string_view type, const Test& test) {
  const auto among = [&](std::span<const Text> keys) {
    return std::ranges::any_of(keys, test, &Text::view);
  };
  return among(action.keys()) || std::ranges::any_of(action.resources(), [&](const auto& use) {
           if (!type.empty() && !iequals(use.type().name.view(), type)) return false;
           return among(use.keys()) || among(use.type().keys());
         });
}

}  // namespace

std::span<const Text> ResourceType::arns() const { return rows(kTables.lists, arn_rows); }
std::span<const Text> ResourceType::keys() const { return rows(kTables.lists, key_rows); }
const ResourceType& ResourceUse::type() const { return kTables.types[type_row]; }
std::span<const Text> ResourceUse::keys() const { return rows(kTables.lists, key_rows); }
std::span<const Text> Action::keys() const { return rows(kTables.lists, key_rows); }
std::span<const ResourceUse> Action::resources() const { return rows(kTables.uses, use_rows); }
std::span<const Key> Action::service_keys() const { return rows(kTables.keys, service_key_rows); }

const Action* find_action(std::string_view name) {
  for (size_t slot = slot_of(name); kTables.slots[slot] != 0; slot = (slot + 1) % kSlots) {
    const Action& action = kTables.actions[kTables.slots[slot] - 1];
    if (iequals(action.name(), name)) return &action;
  }
  return nullptr;
}

std::span<const Action> candidates(std::string_view pattern) {
  const std::string_view prefix = literal_prefix(pattern);
  const auto start = [&](const Action& action) { return action.name().substr(0, prefix.size()); };
  return std::ranges::equal_range(kTables.actions, prefix, iless, start);
}

std::span<const Action> actions_of(std::string_view service) {
  return candidates(std::string(service) + ":");
}

bool is_service(std::string_view prefix) {
  return literal_prefix(prefix) == prefix && !actions_of(prefix).empty();
}

bool is_core_service(std::string_view prefix) { return contains_ignoring_case(kCore, prefix); }

bool resembles_core_service(std::string_view prefix) {
  // Skip short prefixes: many real ones are one letter apart, such as `ecs` and `eks`.
  return std::ranges::any_of(kCore, [&](std::string_view core) {
    return core.size() > 3 && edit_distance(prefix, core, 1) <= 1;
  });
}

const Key* find_global_key(std::string_view key) { return find_in(kTables.global_keys, key); }

const Key* find_service_key(const Action& action, std::string_view key) {
  return find_in(action.service_keys(), key);
}

const Key* find_key(std::string_view key) {
  if (const Key* global = find_global_key(key)) return global;
  const auto actions = actions_of(before(key, ":"));
  return actions.empty() ? nullptr : find_service_key(actions.front(), key);
}

bool carries(const Action& action, std::string_view key, std::string_view type) {
  return any_key(action, type, [&](std::string_view name) { return names_key(name, key); });
}

std::vector<std::string_view> keys_of(const Action& action, std::string_view type) {
  std::vector<std::string_view> names;
  any_key(action, type, [&](std::string_view name) {
    add_unique(names, name);
    return false;
  });
  return names;
}

const ManagedPolicy* managed_policy(std::string_view name) {
  const auto name_of = [](const ManagedPolicy& policy) { return policy.name.view(); };
  const auto found = std::ranges::lower_bound(kTables.policies, name, {}, name_of);
  return found == kTables.policies.end() || name_of(*found) != name ? nullptr : &*found;
}

}  // namespace rolecall::catalog
