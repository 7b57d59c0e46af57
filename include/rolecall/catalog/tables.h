// The layout of AWS's catalog in the binary. tools/embed generates the tables at build time; use
// catalog.h to query them.

#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace rolecall::catalog {

/// A run of rows in another table.
struct Range {
  uint32_t first;
  uint32_t count;
};

/// A string, as a slice of `Tables::strings`.
struct Text {
  uint32_t offset;
  uint32_t size;
  std::string_view view() const;
};

/// An action's access level in AWS's Service Authorization Reference.
enum class Access : uint8_t { List, Read, Write, Tagging, Permissions };
enum class KeyType : uint8_t { String, Arn, Bool, Numeric, Date, Ip };

/// A condition key. A `*` in its name stands for a tag key or the like.
struct Key {
  Text name;
  KeyType type;
  bool multivalued;
};

struct ResourceType {
  Text name;
  Range arn_rows;
  Range key_rows;
  /// ARN shapes, with `*` for each variable part.
  std::span<const Text> arns() const;
  std::span<const Text> keys() const;
};

/// One resource type that an action is authorized against.
struct ResourceUse {
  uint16_t type_row;
  bool required;
  Range key_rows;
  const ResourceType& type() const;
  std::span<const Text> keys() const;
};

struct Action {
  Text full_name;
  Access access;
  Range key_rows;
  Range use_rows;
  Range service_key_rows;
  std::string_view name() const { return full_name.view(); }
  std::string_view service() const { return name().substr(0, name().find(':')); }
  bool is_read() const { return access <= Access::Read; }
  std::span<const Text> keys() const;
  std::span<const ResourceUse> resources() const;
  /// Every key that the action's service lists, whichever action carries it.
  std::span<const Key> service_keys() const;
};

struct ManagedPolicy {
  Text name;
  Text path;  // with a slash at each end
  Text document;
};

struct Tables {
  std::string_view date;
  const char* strings;
  std::span<const Text> services;
  std::span<const Action> actions;  // sorted by name, ignoring case
  std::span<const uint16_t> slots;  // open addressing: an action's row plus one, or zero
  std::span<const ResourceUse> uses;
  std::span<const ResourceType> types;
  std::span<const Text> lists;
  std::span<const Key> keys;
  std::span<const Key> global_keys;
  std::span<const ManagedPolicy> policies;  // sorted by name
};

extern const Tables kTables;

inline std::string_view Text::view() const { return {kTables.strings + offset, size}; }

/// The size of `Tables::slots`, the hash table of action names.
constexpr size_t kSlots = 1 << 16;

/// Hashes a name eight bytes at a time. Setting bit 5 of each byte makes case irrelevant.
inline size_t slot_of(std::string_view name) {
  uint64_t hash = name.size();
  for (size_t at = 0; at < name.size() && name.size() >= 8; at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, name.data() + (at + 8 <= name.size() ? at : name.size() - 8), 8);
    hash = (hash ^ (hash >> 29) ^ (word | 0x2020202020202020)) * 0x9E3779B97F4A7C15;
  }
  return hash >> 48;
}

}  // namespace rolecall::catalog
