// Represents numbers and dates as doubles, and IPv4 and IPv6 addresses as 16 bytes, so that each
// condition operator becomes a plain comparison.

#include "rolecall/eval/scalars.h"

#include <arpa/inet.h>
#include <re2/re2.h>

#include <charconv>
#include <chrono>
#include <cmath>

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

namespace chrono = std::chrono;

constexpr double kDay = 86400;
constexpr size_t kFirstV4Byte = 12;

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string format_number(double number) { return format_text("{}", number); }

std::optional<double> parse_date(std::string_view text) {
  if (const auto epoch = parse_number(text)) return epoch;
  static const LazyRE2 kIso = {R"((\d{4})-(\d\d)(?:-(\d\d)(?:T([01]\d|2[0-4]):([0-5]\d))"
                               R"((?::([0-6]\d(?:\.\d+)?))?(?:Z|([+-]\d\d):?(\d\d)?)?)?)?)"};
  std::array<re2::StringPiece, 9> parts;
  if (!kIso->Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_BOTH, parts.data(),
                   parts.size())) {
    return std::nullopt;
  }
  const auto part = [&](size_t i, double otherwise = 0) {
    const std::string_view digits(parts[i].data(), parts[i].size());
    return parse_number(digits.substr(digits.find_first_of("+-") + 1)).value_or(otherwise);
  };
  const auto day = chrono::year(static_cast<int>(part(1))) / static_cast<int>(part(2)) /
                   static_cast<int>(part(3, 1));
  if (!day.ok()) return std::nullopt;
  const double zone =
      (!parts[7].empty() && parts[7][0] == '-' ? -60 : 60) * ((part(7) * 60) + part(8));
  const auto days = static_cast<double>(chrono::sys_days(day).time_since_epoch().count());
  return (days * kDay) + (part(4) * 3600) + (part(5) * 60) - zone + part(6);
}

std::string format_date(double seconds) {
  constexpr double kYear10000 = 253402300800;
  if (seconds < 0 || seconds >= kYear10000 || seconds != std::floor(seconds)) {
    return format_number(seconds);
  }
  const chrono::year_month_day day(
      chrono::sys_days(chrono::days(static_cast<int>(seconds / kDay))));
  const auto time = static_cast<int>(std::fmod(seconds, kDay));
  return format_text("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", int{day.year()}, unsigned{day.month()},
                     unsigned{day.day()}, time / 3600, time / 60 % 60, time % 60);
}

std::optional<AddressRange> parse_addresses(std::string_view text) {
  Address address{.v6 = text.contains(':')};
  if (inet_pton(address.v6 ? AF_INET6 : AF_INET, std::string(before(text, "/")).c_str(),
                &address.bytes[address.v6 ? 0 : kFirstV4Byte]) != 1) {
    return std::nullopt;
  }
  AddressRange range{address, address};
  if (!text.contains('/')) return range;
  const std::string_view digits = after(text, "/");
  const double width = address.v6 ? 128 : 32;
  const double prefix = all_digits(digits) ? parse_number(digits).value_or(-1) : -1;
  if (prefix < 0 || prefix > width) return std::nullopt;
  for (size_t bit = 0; bit < static_cast<size_t>(width - prefix); ++bit) {
    range.first.bytes[15 - (bit / 8)] &= static_cast<uint8_t>(~(1U << (bit % 8)));
    range.last.bytes[15 - (bit / 8)] |= static_cast<uint8_t>(1U << (bit % 8));
  }
  return range;
}

std::string format_address(const Address& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(address.v6 ? AF_INET6 : AF_INET, &address.bytes[address.v6 ? 0 : kFirstV4Byte],
                   text.data(), text.size());
}

Address successor(Address address) {
  const size_t top = address.v6 ? 0 : kFirstV4Byte;
  for (size_t i = address.bytes.size(); i > top; --i) {
    if (++address.bytes[i - 1] != 0) break;
  }
  return address;
}

}  // namespace rolecall
