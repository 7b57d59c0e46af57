#pragma once

#include <fmt/core.h>

#include <string>

namespace rolecall {

std::string vsay(fmt::string_view format, fmt::format_args args);

/// Formats text for people: like `fmt::format`, with each symbol shown by its name.
template <typename... Args>
std::string say(fmt::format_string<const Args&...> format, const Args&... args) {
  return vsay(format, fmt::make_format_args(args...));
}

}  // namespace rolecall
