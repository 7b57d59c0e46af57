#pragma once

// Finds a text that matches some patterns and misses others, or proves that there is none.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rolecall/text/glob.h"

namespace rolecall {

/// One step of a pattern.
struct Token {
  enum class Kind : uint8_t { Literal, One, Run };
  /// What a wildcard will not match.
  enum Stop : uint8_t { kColon = 1, kSlash = 2, kSymbol = 4 };

  Kind kind = Kind::Literal;
  uint8_t stops = 0;
  Case letters = Case::Sensitive;
  std::string_view unit;  // a literal's character or symbol
};

/// A pattern as tokens, which view the pattern's text.
using Language = std::vector<Token>;

/// The first `fields` colon-separated fields keep their wildcards to themselves, as in ArnLike.
Language glob_language(std::string_view pattern, Case letters = Case::Sensitive, int fields = 0);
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

/// A text in every language of `inside` and none of `outside`. Exact: nothing means none exists.
std::optional<std::string> find_text(std::span<const Language* const> inside,
                                     std::span<const Language* const> outside, Budget& budget);

}  // namespace rolecall
