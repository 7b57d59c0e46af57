// Small helpers for strings and lists. Those that change or ignore case, such as `lower` and
// `iequals`, do so for ASCII letters only.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rolecall {

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
/// Whether a byte continues a UTF-8 sequence.
constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

inline bool iequals(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a == b || std::ranges::equal(a, b, {}, to_lower, to_lower));
}
bool iless(std::string_view a, std::string_view b);
inline bool istarts_with(std::string_view text, std::string_view prefix) {
  return iequals(text.substr(0, prefix.size()), prefix);
}
bool iends_with(std::string_view text, std::string_view suffix);
bool icontains(std::string_view text, std::string_view part);
bool all_digits(std::string_view text);

/// Like `std::count_if`, in a form that compilers vectorize.
template <typename Test>
size_t count_bytes(std::string_view text, const Test& test) {
  constexpr size_t kBlock = 64;
  size_t count = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    unsigned char in_block = 0;
    for (size_t i = 0; i < kBlock; ++i) in_block += static_cast<unsigned char>(test(text[i]));
    count += in_block;
  }
  return count + static_cast<size_t>(std::ranges::count_if(text, test));
}

inline size_t count_of(std::string_view text, char wanted) {
  return count_bytes(text, [wanted](char c) { return c == wanted; });
}

std::string lower(std::string_view text);
std::string_view trim(std::string_view text);
/// The text before the first `separator`, or all of it.
std::string_view before(std::string_view text, std::string_view separator);
/// The text after the first `separator`, or nothing.
std::string_view after(std::string_view text, std::string_view separator);
/// The text after the last `separator`, or all of it.
std::string_view after_last(std::string_view text, char separator);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string percent_decoded(std::string_view text);
/// The number of bytes at the start that `a` and `b` share.
size_t common_prefix(std::string_view a, std::string_view b);

/// A hash of sixteen hexadecimal digits, which is the same on every platform and in every release.
std::string stable_hash(std::string_view text);

/// The number of edits between two words, ignoring case. A swap of neighbouring letters is one
/// edit. Returns `limit + 1` for any distance above `limit`.
size_t edit_distance(std::string_view a, std::string_view b, size_t limit);

/// The end of a message about an unknown `word`: `; did you mean "x"?` with the nearest option, or
/// `; expected a, b or c` if none is near.
std::string suggestion(std::string_view word, std::span<const std::string_view> options);

/// A count with its noun: "1 read", "2 reads". `plural` is for nouns that do not just add an "s".
std::string pluralise(size_t count, std::string_view noun, std::string_view plural = {});

/// Joins items as prose: "a", "a and b", "a, b and c". A long list is cut after `most` items: "a, b
/// and 7 more".
template <typename Items>
std::string join_words(const Items& items, std::string_view last = "and", size_t most = 6) {
  const size_t count = std::size(items);
  const size_t shown = count > most + 1 ? most : count;
  std::string text;
  size_t index = 0;
  for (const auto& item : items) {
    if (index == shown) break;
    if (index > 0) text += index + 1 == count ? " " + std::string(last) + " " : ", ";
    text += item;
    ++index;
  }
  if (shown < count)
    text += " " + std::string(last) + " " + std::to_string(count - shown) + " more";
  return text;
}

template <typename Items>
std::string joined(const Items& items, std::string_view separator) {
  std::string text;
  std::string_view next;
  for (const auto& item : items) {
    text.append(next).append(item);
    next = separator;
  }
  return text;
}

using std::ranges::contains;

template <typename Items>
bool contains_ignoring_case(const Items& items, std::string_view item) {
  return std::ranges::any_of(items, [&](std::string_view other) { return iequals(other, item); });
}

/// For short lists: appends `item` unless it is there.
template <typename Element, typename Item>
void add_unique(std::vector<Element>& items, const Item& item) {
  if (!contains(items, item)) items.emplace_back(item);
}

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item> more) {
  std::ranges::move(more, std::back_inserter(to));
}

/// The first item that passes `test`, or null.
template <typename Items, typename Test>
auto* find_first(Items&& items, const Test& test) {
  const auto found = std::ranges::find_if(items, test);
  return found == std::ranges::end(items) ? nullptr : &*found;
}

}  // namespace rolecall
