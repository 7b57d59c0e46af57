// Formats messages for people.

#pragma once

#include <format>
#include <string>

namespace rolecall {

/// The non-template part of `format_text`.
std::string vformat_text(std::string_view format, std::format_args args);

/// Like `std::format`, but each symbol (see symbol.h) is shown by its name.
template <typename... Args>
std::string format_text(std::format_string<const Args&...> format, const Args&... args) {
  return vformat_text(format.get(), std::make_format_args(args...));
}

}  // namespace rolecall
