// Look-ups in the built-in catalog of AWS's actions, condition keys and managed policies. The names
// of actions, services and keys ignore case.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rolecall/catalog/tables.h"

namespace rolecall::catalog {

/// The action called `service:Name`, or null.
const Action* find_action(std::string_view name);

/// The actions that `pattern` could match: those that start with its text before the first
/// wildcard. For `ec2:Describe*s`, that is every action that starts with `ec2:Describe`.
std::span<const Action> candidates(std::string_view pattern);

std::span<const Action> actions_of(std::string_view service);
bool is_service(std::string_view prefix);

/// Whether this is a core service: one whose catalog entries are reliable enough to base a warning
/// on.
bool is_core_service(std::string_view prefix);

/// Whether `prefix` is within one typo of a core service's prefix, as `autoscalng` is.
bool resembles_core_service(std::string_view prefix);

struct Resemblance {
  std::vector<std::string_view> names;  // up to three real actions, closest first
  /// The closest is so close that the name is a typo, and not an action too new for the catalog.
  bool near_miss = false;
};

/// Suggests real actions for a `service:Name` that is not in the catalog.
Resemblance resemblance(std::string_view name);

/// The condition key that `key` is probably a typo of, among the global keys and those of its
/// service. Empty if there is none.
std::string_view similar_key(std::string_view key);

const Key* find_global_key(std::string_view key);

/// Finds `key` among the global keys, then among those of the service that its prefix names.
const Key* find_key(std::string_view key);

/// The entry for `key` among those that the service of `action` lists.
const Key* find_service_key(const Action& action, std::string_view key);

/// Whether a request for `action` can hold `key`, on the resource type `type` if one is given.
bool carries(const Action& action, std::string_view key, std::string_view type = {});

/// The names of the keys that `action` carries on `type`, or on any type if that is empty.
std::vector<std::string_view> keys_of(const Action& action, std::string_view type = {});

/// The AWS managed policy with exactly this name, including its case, or null.
const ManagedPolicy* managed_policy(std::string_view name);

}  // namespace rolecall::catalog
