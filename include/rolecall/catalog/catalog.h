#pragma once

// Questions about AWS's actions, condition keys and managed policies. Names ignore case.

#include <optional>
#include <string>
#include <vector>

#include "rolecall/catalog/tables.h"

namespace rolecall::catalog {

/// The action called `service:Name`, or null.
const Action* find_action(std::string_view name);

/// The actions that start like `pattern` does before its first wildcard: all that it could match.
std::span<const Action> candidates(std::string_view pattern);

std::span<const Action> actions_of(std::string_view service);
bool is_service(std::string_view prefix);

/// The services whose catalog entries proved reliable enough to base a warning on.
bool is_core_service(std::string_view prefix);

/// Whether `prefix` is one slip away from a core service's.
bool resembles_core_service(std::string_view prefix);

struct Resemblance {
  std::vector<std::string_view> names;  // up to three real actions, closest first
  bool near_miss = false;  // so close that the name is a slip, not an action that we lack
};

Resemblance resemblance(std::string_view name);

/// The global key, or the key of its service, that `key` is one slip away from; or nothing.
std::string_view similar_key(std::string_view key);

const Key* find_global_key(std::string_view key);

/// A global key, or one listed by the service that its prefix names.
const Key* find_key(std::string_view key);

/// The entry for `key` among those that the service of `action` lists.
const Key* find_service_key(const Action& action, std::string_view key);

/// Whether a request for `action` can hold `key`, on the resource type `type` if one is given.
bool carries(const Action& action, std::string_view key, std::string_view type = {});

/// The names of the keys that `action` carries on `type`, or on any type if that is empty.
std::vector<std::string_view> keys_of(const Action& action, std::string_view type = {});

/// Null if AWS has no policy of that name.
const ManagedPolicy* managed_policy(std::string_view name);

}  // namespace rolecall::catalog
