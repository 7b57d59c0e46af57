// Looks up and sets a request's condition keys, ignoring the case of their names as IAM does.

#include "rolecall/eval/request.h"

#include "rolecall/text/strings.h"

namespace rolecall {

const Context::Entry* Context::find(std::string_view key) const {
  return find_first(entries, [&](const Entry& entry) { return iequals(entry.key, key); });
}

void Context::set(std::string_view key, std::vector<std::string> values) {
  if (Entry* old = find_first(entries, [&](const Entry& e) { return iequals(e.key, key); })) {
    old->values = std::move(values);
  } else {
    entries.push_back({std::string(key), std::move(values)});
  }
}

}  // namespace rolecall
