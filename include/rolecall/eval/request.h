#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rolecall {

/// The condition keys of a request. Names ignore case.
struct Context {
  struct Entry {
    std::string key;
    std::vector<std::string> values;
    bool is_list = false;  // matters only when the request is written out
  };

  std::vector<Entry> entries;
  /// Tells the keys that may be present though no entry lists them. Unset: all others are absent.
  std::function<bool(std::string_view key)> is_open;
  /// Takes each symbol for a name of its own, unlike any other text.
  bool distinct_symbols = false;

  const Entry* find(std::string_view key) const;
  /// Adds the key, or replaces its values.
  void set(std::string_view key, std::vector<std::string> values);
};

struct Request {
  std::string principal;  // an ARN, a service's name, or an identity provider
  std::string action;
  std::string resource = "*";
  std::string resource_account;  // empty: the principal's own
  Context context;
};

}  // namespace rolecall
