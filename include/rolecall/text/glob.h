// Matches and compares patterns with IAM's wildcards: `*` is any run of characters and `?` is one.
// Patterns and texts may hold symbols, which stand for unknown text; see symbol.h.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rolecall/text/truth.h"

namespace rolecall {

enum class Case : uint8_t { Sensitive, Ignore };

// In a pattern, these bytes (never part of UTF-8) stand for a literal `*` and a literal `?`.
constexpr char kLiteralStar = '\xF9';
constexpr char kLiteralMark = '\xFA';

/// Turns those two bytes back into `*` and `?`.
constexpr char unescaped(char c) {
  if (c == kLiteralStar) return '*';
  return c == kLiteralMark ? '?' : c;
}

/// Whether `text` matches `pattern`, whatever their symbols stand for. At worst, the time is the
/// product of their sizes.
bool glob(std::string_view pattern, std::string_view text, Case letters = Case::Sensitive);

/// Like `glob`, but returns `Maybe` if the result depends on what the symbols stand for, as with
/// the pattern `prod-*` and the text `${name}`.
Truth match(std::string_view pattern, std::string_view text, Case letters = Case::Sensitive);

/// Whether some text could match both patterns. Symbols count as `*`, so true may be an
/// overestimate, but false is certain.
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
