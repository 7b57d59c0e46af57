// The id, severity and documentation of each rule, read from its page under rules/checks/.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace rolecall {

enum class Severity : uint8_t { Note, Warning, Error };

std::string_view name_of(Severity severity);
std::optional<Severity> severity_named(std::string_view name);

struct Rule {
  std::string_view id;
  std::string_view category;              // breaks, exposes, invalid or style
  Severity severity = Severity::Warning;  // the usual one; a finding may differ
  std::string_view security_severity;  // for code scanning; empty unless the rule is about exposure
  std::string_view summary;
  std::string_view page;  // Markdown: why it matters, a bad and a good example
};

/// Every rule, sorted by id.
std::span<const Rule> all_rules();

/// The rule with this id. If there is none, throws an `Error` that suggests a similar id.
const Rule& rule_named(std::string_view id);

}  // namespace rolecall
