// Three-valued logic, for questions about values that are only partly known.

#pragma once

#include <algorithm>
#include <cstdint>

namespace rolecall {

/// `Maybe` means that the result depends on something unknown. `&`, `|` and `~` are and, or and
/// not.
enum class Truth : uint8_t { No, Maybe, Yes };

constexpr Truth truth(bool value) { return value ? Truth::Yes : Truth::No; }
constexpr Truth operator&(Truth a, Truth b) { return std::min(a, b); }
constexpr Truth operator|(Truth a, Truth b) { return std::max(a, b); }
constexpr Truth operator~(Truth a) { return a == Truth::Maybe ? a : truth(a == Truth::No); }

template <typename Items, typename Test>
Truth any(const Items& items, const Test& test) {
  Truth result = Truth::No;
  for (const auto& item : items) {
    result = result | test(item);
    if (result == Truth::Yes) break;
  }
  return result;
}

template <typename Items, typename Test>
Truth all(const Items& items, const Test& test) {
  return ~any(items, [&](const auto& item) { return ~test(item); });
}

}  // namespace rolecall
