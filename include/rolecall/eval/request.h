// An AWS request as IAM sees it: a principal, an action, a resource and condition keys.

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
  /// Returns true for a key that is not in `entries` but may be present, with an unknown value. If
  /// this is unset, every such key is absent.
  std::function<bool(std::string_view key)> is_open;
  /// Treats each symbol (see text/symbol.h) as a unique name that equals only itself. Otherwise a
  /// symbol may equal anything, and comparing it gives `Maybe`.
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
