// Reads rules/access.yaml, which says how each type of resource and each module gives access.

#pragma once

#include "rolecall/syntax/value.h"

namespace rolecall {

/// What is known of one type. rules/access.yaml explains each kind.
struct TypeRule {
  enum class Kind : uint8_t { Compared, Plain, Unrelated, OnlyGrants, Unknown };

  Kind kind = Kind::Unknown;
  Value entry;  // for `Compared`, its entry
};

TypeRule rule_for(std::string_view type);

/// A top-level section of rules/access.yaml.
const Value& access_rules(std::string_view section);

/// Whether a name matches one of the patterns in a list, ignoring case and underscores.
bool is_listed(std::string_view name, const Value& patterns);

/// Whether a property with this name may give access.
bool is_access_word(std::string_view name);

}  // namespace rolecall
