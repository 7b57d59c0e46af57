// Symbols. A symbol is an unknown part of a string, such as `${CLUSTER}` in a template.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rolecall {

/// A symbol is stored inside its string as one very long character: this lead byte, which UTF-8
/// never uses, then its name in continuation bytes. Splitting, joining and changing case therefore
/// leave it whole, and two strings with the same symbols are equal byte for byte.
constexpr char kSymbolLead = '\xF8';

/// Encodes a symbol. `name` is what messages show in its place.
std::string symbol(std::string_view name);
/// A symbol that equals only those with the same name and `identity`. The identity is never shown.
std::string symbol(std::string_view name, uint64_t identity);

inline bool has_symbol(std::string_view text) { return text.contains(kSymbolLead); }

/// The size in bytes of the first unit of `text`, which must not be empty. A unit is one UTF-8
/// character or one symbol.
size_t unit_size(std::string_view text);

/// Each symbol in `text`, still encoded.
std::vector<std::string_view> symbols_in(std::string_view text);

/// `text` for people: each symbol becomes its name.
std::string display(std::string_view text);

}  // namespace rolecall
