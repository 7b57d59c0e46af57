// The string helpers that are not inline, including the edit distance behind "did you mean" hints.

#include "rolecall/text/strings.h"

#include <bit>
#include <charconv>
#include <numeric>
#include <utility>

#include "rolecall/text/format.h"

namespace rolecall {

bool iless(std::string_view a, std::string_view b) {
  const auto fold = [](char c) { return static_cast<unsigned char>(to_lower(c)); };
  return std::ranges::lexicographical_compare(a, b, {}, fold, fold);
}

bool iends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && iequals(text.substr(text.size() - suffix.size()), suffix);
}

bool icontains(std::string_view text, std::string_view part) {
  const auto same = [](char a, char b) { return to_lower(a) == to_lower(b); };
  return part.empty() || !std::ranges::search(text, part, same).empty();
}

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view before(std::string_view text, std::string_view separator) {
  return text.substr(0, text.find(separator));
}

std::string_view after(std::string_view text, std::string_view separator) {
  const size_t at = text.find(separator);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + separator.size());
}

std::string_view after_last(std::string_view text, char separator) {
  return text.substr(text.rfind(separator) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return result;
}

size_t common_prefix(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::string stable_hash(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return format_text("{:016x}", hash);
}

size_t edit_distance(std::string_view a, std::string_view b, size_t limit) {
  if (a.size() > b.size() + limit || b.size() > a.size() + limit) return limit + 1;
  // Each letter that only one of the words has takes an edit, which rules out most pairs.
  const auto letters = [](std::string_view word) {
    uint32_t bits = 0;
    for (const char c : word) bits |= 1U << (static_cast<unsigned char>(c) % 32);
    return bits;
  };
  const uint32_t in_a = letters(a);
  const uint32_t in_b = letters(b);
  if (std::cmp_greater(std::max(std::popcount(in_a & ~in_b), std::popcount(in_b & ~in_a)), limit))
    return limit + 1;
  const size_t width = b.size() + 1;
  std::vector<size_t> cells(3 * width);
  const auto row = [&](size_t i) { return cells.data() + (i % 3 * width); };
  std::iota(row(0), row(0) + width, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    size_t* current = row(i);
    const size_t* above = row(i - 1);
    size_t best = current[0] = i;
    for (size_t j = 1; j < width; ++j) {
      const size_t change = to_lower(a[i - 1]) == to_lower(b[j - 1]) ? 0 : 1;
      current[j] = std::min({above[j] + 1, current[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && to_lower(a[i - 1]) == to_lower(b[j - 2]) &&
          to_lower(a[i - 2]) == to_lower(b[j - 1])) {
        current[j] = std::min(current[j], row(i - 2)[j - 2] + 1);
      }
      best = std::min(best, current[j]);
    }
    if (best > limit) return limit + 1;
  }
  return std::min(row(a.size())[b.size()], limit + 1);
}

std::string suggestion(std::string_view word, std::span<const std::string_view> options) {
  constexpr size_t kShortList = 12;
  const size_t limit = options.size() > kShortList ? 64 : std::max<size_t>(2, word.size() / 3);
  const auto distance = [&](std::string_view option) { return edit_distance(word, option, limit); };
  const auto nearest = std::ranges::min_element(options, {}, distance);
  if (nearest == options.end()) return {};
  if (distance(*nearest) <= limit) return "; did you mean \"" + std::string(*nearest) + "\"?";
  return "; expected " + join_words(options, "or", kShortList);
}

std::string pluralise(size_t count, std::string_view noun, std::string_view plural) {
  std::string text = std::to_string(count) + " ";
  if (count == 1) return text.append(noun);
  return plural.empty() ? text.append(noun).append("s") : text.append(plural);
}

}  // namespace rolecall
