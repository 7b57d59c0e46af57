// Collects 16-bit units in either byte order, and leaves their conversion to Boost.Locale.

#include "rolecall/text/utf16.h"

#include <boost/locale/encoding_utf.hpp>

namespace rolecall {

bool has_utf16_mark(std::string_view start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

std::string Utf16Decoder::decode(std::string_view piece) {
  pending_ += piece;
  const size_t start = first_byte_ == 0 ? 2 : 0;
  if (first_byte_ == 0) first_byte_ = pending_[0];
  const size_t high = first_byte_ == '\xFF' ? 1 : 0;
  const auto byte = [&](size_t at) { return static_cast<unsigned char>(pending_[at]); };
  std::u16string units;
  units.reserve(pending_.size() / 2);
  for (size_t at = start; at + 1 < pending_.size(); at += 2)
    units += static_cast<char16_t>((byte(at + high) << 8) | byte(at + 1 - high));
  if (!units.empty() && (units.back() & 0xFC00) == 0xD800)
    units.pop_back();  // half a surrogate pair
  pending_.erase(0, start + (units.size() * 2));
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace rolecall
