#include "fingerprint.h"

#include <boost/container_hash/hash.hpp>

#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

void add_to_hash(size_t& hash, const Value& value, Maker& maker) {
  maker.spend(1 + (value.text.size() / 8));
  boost::hash_combine(hash, std::hash<std::string_view>()(value.key));
  boost::hash_combine(hash, std::hash<std::string_view>()(value.text));
  for (const Value& item : value.items()) add_to_hash(hash, item, maker);
  if (value.is_unknown() && value.made_of != nullptr && value.made_of->structure != nullptr)
    add_to_hash(hash, *value.made_of->structure, maker);
}

}  // namespace

Value hiding(const Value& unknown, std::span<const Value> hidden, Maker& maker, Estate& estate) {
  size_t hash = 0;
  for (const Value& value : hidden) add_to_hash(hash, value, maker);
  estate.hidden[display(unknown.text)] = hash;
  return unknown;
}

}  // namespace rolecall
