#pragma once

// UTF-16 with a byte order mark, which is what Windows PowerShell's `>` writes.

#include <string>
#include <string_view>

namespace rolecall {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

bool has_utf16_mark(std::string_view start);

/// Turns such a text into UTF-8, in pieces that may end anywhere. A broken character is dropped.
class Utf16Decoder {
 public:
  std::string decode(std::string_view piece);

 private:
  std::string pending_;  // the start of a character
  char first_byte_ = 0;  // of the mark, once it is read
};

}  // namespace rolecall
