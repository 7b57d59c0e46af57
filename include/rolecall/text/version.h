// The version number of rolecall.

#pragma once

#include <string_view>

namespace rolecall {

std::string_view version();

}  // namespace rolecall
