// Treats a pattern as a language: the set of texts that it matches. Finds a text that matches some
// patterns and none of some others, or proves that there is none.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rolecall/text/glob.h"

namespace rolecall {

/// One element of a pattern: a literal character, a `?` (`One`) or a `*` (`Run`).
struct Token {
  enum class Kind : uint8_t { Literal, One, Run };
  /// Flags for what a wildcard does not match.
  enum Stop : uint8_t { kColon = 1, kSlash = 2, kSymbol = 4 };

  Kind kind = Kind::Literal;
  uint8_t stops = 0;  // `Stop` flags
  Case letters = Case::Sensitive;
  std::string_view unit;  // a literal's character or symbol
};

/// A pattern as a list of tokens, which hold views into the pattern's text.
using Language = std::vector<Token>;

/// Parses a wildcard pattern. In its first `fields` colon-separated fields, a wildcard does not
/// match a colon, as in ArnLike.
Language glob_language(std::string_view pattern, Case letters = Case::Sensitive, int fields = 0);
/// The language that holds only `text`, in which `*` and `?` are plain characters.
Language literal_language(std::string_view text, Case letters = Case::Sensitive);

bool accepts(const Language& language, std::string_view text);

/// A bound on search steps. `spend` throws `Exhausted` when they run out.
class Budget {
 public:
  struct Exhausted : std::exception {};
  explicit Budget(int64_t steps) : left_(steps) {}
  void spend(size_t steps) {
    left_ -= static_cast<int64_t>(steps);
    if (left_ < 0) throw Exhausted();
  }

 private:
  int64_t left_;
};

/// Finds a text that is in every language of `inside` and in none of `outside`. The search is
/// exact: if it returns nothing, no such text exists. Throws `Budget::Exhausted`.
std::optional<std::string> find_text(std::span<const Language* const> inside,
                                     std::span<const Language* const> outside, Budget& budget);

}  // namespace rolecall
