// Encodes a symbol as the byte 0xF8, one continuation byte for each four bits of its name, and
// 0xBF.

#include "rolecall/text/symbol.h"

#include "rolecall/text/strings.h"

namespace rolecall {

std::string symbol(std::string_view name) {
  std::string encoded(1, kSymbolLead);
  for (const unsigned char byte : name) {
    encoded += static_cast<char>(0x80 | (byte >> 4));
    encoded += static_cast<char>(0x80 | (byte & 0xF));
  }
  return encoded + '\xBF';  // so that no symbol is the start of another
}

std::string symbol(std::string_view name, uint64_t identity) {
  std::string whole = std::string(name) + '\0';
  for (; identity != 0; identity >>= 8) whole += static_cast<char>(identity);
  return symbol(whole);
}

size_t unit_size(std::string_view text) {
  size_t size = 1;
  while (size < text.size() && is_continuation(text[size])) ++size;
  return size;
}

std::vector<std::string_view> symbols_in(std::string_view text) {
  std::vector<std::string_view> symbols;
  for (size_t at = 0; (at = text.find(kSymbolLead, at)) != std::string_view::npos; ++at) {
    symbols.push_back(text.substr(at, unit_size(text.substr(at))));
  }
  return symbols;
}

std::string display(std::string_view text) {
  std::string shown;
  for (size_t at = 0; (at = text.find(kSymbolLead)) != std::string_view::npos;) {
    shown += text.substr(0, at);
    const size_t end = at + unit_size(text.substr(at));
    if (text[end - 1] != '\xBF') shown += text.substr(at, end - at);  // invalid UTF-8, not a symbol
    for (size_t i = at + 1; i + 1 < end; i += 2) {
      const auto byte = static_cast<char>(((text[i] & 0xF) << 4) | (text[i + 1] & 0xF));
      if (byte == '\0') break;  // the rest is the identity
      shown += byte;
    }
    text.remove_prefix(end);
  }
  return shown.append(text);
}

}  // namespace rolecall
