// Matches a pattern against a text by backtracking to the latest `*`, and tests two patterns for
// overlap by dynamic programming.

#include "rolecall/text/glob.h"

#include <array>
#include <vector>

#include "rolecall/text/language.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

bool same(char pattern, char text, Case letters) {
  if (pattern == text) return true;
  return letters == Case::Ignore ? to_lower(unescaped(pattern)) == to_lower(text)
                                 : unescaped(pattern) == text;
}

/// Splits a pattern into characters, with each symbol turned into `*`.
std::vector<std::string_view> units_of(std::string_view pattern) {
  std::vector<std::string_view> units;
  while (!pattern.empty()) {
    const size_t size = unit_size(pattern);
    units.push_back(pattern[0] == kSymbolLead ? "*" : pattern.substr(0, size));
    pattern.remove_prefix(size);
  }
  return units;
}

bool follows_star(const std::vector<std::string_view>& units, size_t i) {
  return i > 0 && units[i - 1] == "*";
}

bool share_a_text(std::string_view a, std::string_view b, Case letters) {
  const auto left = units_of(a);
  const auto right = units_of(b);
  const auto fits = [&](std::string_view x, std::string_view y) {
    return x == "?" || y == "?" || (letters == Case::Ignore ? iequals(x, y) : x == y);
  };
  // row[j]: some text matches both the first i units on the left and the first j on the right.
  std::vector<char> row(right.size() + 1);
  std::vector<char> above = row;
  for (size_t i = 0; i <= left.size(); ++i) {
    row.swap(above);
    for (size_t j = 0; j <= right.size(); ++j) {
      const bool star = follows_star(left, i) || follows_star(right, j);
      bool reached = i == 0 && j == 0;
      if (star) {
        reached = (i > 0 && above[j] != 0) || (j > 0 && row[j - 1] != 0);
      } else if (i > 0 && j > 0) {
        reached = above[j - 1] != 0 && fits(left[i - 1], right[j - 1]);
      }
      row[j] = static_cast<char>(reached);
    }
  }
  return row.back() != 0;
}

}  // namespace

bool glob(std::string_view pattern, std::string_view text, Case letters) {
  // A shortcut: most texts that do not match already differ in the last character.
  if (!pattern.empty() && !text.empty() && is_alphanumeric(pattern.back()) &&
      !same(pattern.back(), text.back(), letters))
    return false;
  // Only the latest star is ever retried, which keeps `*a*a*a*b` from blowing up.
  size_t p = 0;
  size_t t = 0;
  size_t after_star = 0;
  size_t star_end = 0;
  while (t < text.size()) {
    const bool more = p < pattern.size();
    if (more && pattern[p] == '*') {
      after_star = ++p;
      star_end = t;
      if (p == pattern.size()) return true;
    } else if (more && pattern[p] == '?' && text[t] != kSymbolLead) {
      ++p;
      t += unit_size(text.substr(t));
    } else if (more && same(pattern[p], text[t], letters)) {
      ++p;
      ++t;
    } else if (after_star > 0) {
      p = after_star;
      do {
        ++star_end;
      } while (star_end < text.size() && is_continuation(text[star_end]));
      t = star_end;
    } else {
      return false;
    }
  }
  while (p < pattern.size() && pattern[p] == '*') ++p;
  return p == pattern.size();
}

Truth match(std::string_view pattern, std::string_view text, Case letters) {
  if (glob(pattern, text, letters)) return Truth::Yes;
  if (!has_symbol(pattern) && !has_symbol(text)) return Truth::No;
  return may_overlap(pattern, escaped(text), letters) ? Truth::Maybe : Truth::No;
}

bool may_overlap(std::string_view a, std::string_view b, Case letters) {
  // Most pairs are settled by the plain characters at their ends.
  const auto is_plain = [](char c) {
    return c != '*' && c != '?' && static_cast<unsigned char>(c) < 0x80;
  };
  const auto differ = [&](char x, char y) {
    return letters == Case::Ignore ? to_lower(x) != to_lower(y) : x != y;
  };
  for (; !a.empty() && !b.empty() && is_plain(a[0]) && is_plain(b[0]);
       a.remove_prefix(1), b.remove_prefix(1)) {
    if (differ(a[0], b[0])) return false;
  }
  for (; !a.empty() && !b.empty() && is_plain(a.back()) && is_plain(b.back());
       a.remove_suffix(1), b.remove_suffix(1)) {
    if (differ(a.back(), b.back())) return false;
  }
  const bool open_ends =
      (a.starts_with('*') || b.starts_with('*')) && (a.ends_with('*') || b.ends_with('*'));
  if (open_ends && a.contains('*') && b.contains('*')) return true;
  if (std::ranges::all_of(b, is_plain) && !has_symbol(a)) return glob(a, b, letters);
  if (std::ranges::all_of(a, is_plain) && !has_symbol(b)) return glob(b, a, letters);
  return share_a_text(a, b, letters);
}

std::optional<std::string> common_text(std::string_view a, std::string_view b) try {
  const Language first = glob_language(a);
  const Language second = glob_language(b);
  Budget budget(1'000'000);
  return find_text(std::array{&first, &second}, {}, budget);
} catch (const Budget::Exhausted&) {
  return std::nullopt;  // no real pattern is that intricate
}

std::string escaped(std::string_view text) {
  std::string pattern(text);
  std::ranges::replace(pattern, '*', kLiteralStar);
  std::ranges::replace(pattern, '?', kLiteralMark);
  return pattern;
}

bool has_wildcard(std::string_view pattern) {
  return std::ranges::any_of(pattern, [](char c) { return c == '*' || c == '?'; });
}

std::string_view literal_prefix(std::string_view pattern) {
  const auto* end = std::ranges::find_if(
      pattern, [](char c) { return c == '*' || c == '?' || c == kSymbolLead; });
  return {pattern.begin(), end};
}

std::string instance_of(std::string_view pattern, std::string_view filler) {
  std::string text;
  for (const char c : pattern) {
    if (c == '*') {
      text += filler;
    } else {
      text += c == '?' ? 'x' : unescaped(c);
    }
  }
  return text;
}

}  // namespace rolecall
