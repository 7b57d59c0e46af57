// Generators of test inputs: repeatable random choices, and every short string over an alphabet.

#pragma once

#include <random>
#include <string>
#include <vector>

namespace rolecall::test {

/// Seeded, and the same on every platform.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}
  size_t below(size_t bound) { return engine_() % bound; }
  bool one_in(size_t odds) { return below(odds) == 0; }
  template <typename Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  std::minstd_rand engine_;
};

/// Every string of up to `longest` characters from `alphabet`.
inline std::vector<std::string> all_strings(std::string_view alphabet, size_t longest) {
  std::vector<std::string> strings = {""};
  for (size_t i = 0; strings[i].size() < longest; ++i) {
    for (const char c : alphabet) strings.push_back(strings[i] + c);
  }
  return strings;
}

}  // namespace rolecall::test
