#pragma once

// IAM's wildcards: `*` is any run of characters and `?` is one.

#include <optional>
#include <string>
#include <string_view>

#include "rolecall/text/truth.h"

namespace rolecall {

enum class Case : uint8_t { Sensitive, Ignore };

// In a pattern, these bytes (never part of UTF-8) stand for a literal `*` and a literal `?`.
constexpr char kLiteralStar = '\xF9';
constexpr char kLiteralMark = '\xFA';

constexpr char unescaped(char c) {
  if (c == kLiteralStar) return '*';
  return c == kLiteralMark ? '?' : c;
}

/// Whether `text` matches, whatever its symbols stand for. At worst, the product of the sizes.
bool glob(std::string_view pattern, std::string_view text, Case letters = Case::Sensitive);

/// Like `glob`, but `Maybe` if it matches for some values of the symbols only.
Truth match(std::string_view pattern, std::string_view text, Case letters = Case::Sensitive);

/// Whether some text could match both. Symbols count as `*`; errs only towards true.
bool may_overlap(std::string_view a, std::string_view b, Case letters = Case::Sensitive);

/// A short text that matches both patterns, if there is one. Symbols count as characters.
std::optional<std::string> common_text(std::string_view a, std::string_view b);

/// The pattern that matches only `text`.
std::string escaped(std::string_view text);

bool has_wildcard(std::string_view pattern);

/// The start of `pattern`, up to its first wildcard or symbol.
std::string_view literal_prefix(std::string_view pattern);

/// A text that matches `pattern`, with `filler` for each `*`.
std::string instance_of(std::string_view pattern, std::string_view filler);

}  // namespace rolecall
