// Parses and formats the numbers, dates and IP addresses that conditions compare. Each parser
// returns nothing for malformed text.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rolecall {

std::optional<double> parse_number(std::string_view text);
std::string format_number(double number);

/// ISO 8601 or epoch seconds, as epoch seconds. A time without a zone is UTC.
std::optional<double> parse_date(std::string_view text);
std::string format_date(double seconds);

struct Address {
  bool v6 = false;
  std::array<uint8_t, 16> bytes{};  // an IPv4 address takes the last four

  auto operator<=>(const Address&) const = default;
};

/// A CIDR block, or one address.
struct AddressRange {
  Address first;
  Address last;

  bool holds(const AddressRange& other) const { return first <= other.first && other.last <= last; }
};

std::optional<AddressRange> parse_addresses(std::string_view text);
std::string format_address(const Address& address);
/// The next address, wrapping round within its family.
Address successor(Address address);

}  // namespace rolecall
