// Decodes UTF-16 with a byte order mark, which is what Windows PowerShell's `>` writes.

#pragma once

#include <string>
#include <string_view>

namespace rolecall {

/// UTF-8's byte order mark.
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

bool has_utf16_mark(std::string_view start);

/// Converts UTF-16 to UTF-8, piece by piece. The first piece must hold the byte order mark; after
/// that, a piece may end anywhere. An invalid character is dropped.
class Utf16Decoder {
 public:
  std::string decode(std::string_view piece);

 private:
  std::string pending_;  // the bytes of an incomplete character
  char first_byte_ = 0;  // of the byte order mark; zero until that is read
};

}  // namespace rolecall
