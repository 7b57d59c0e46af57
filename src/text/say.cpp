#define FMT_HEADER_ONLY
#include "rolecall/text/say.h"

#include <fmt/format.h>

#include "rolecall/text/symbol.h"

namespace rolecall {

std::string vsay(fmt::string_view format, fmt::format_args args) {
  std::string text = fmt::vformat(format, args);
  return has_symbol(text) ? display(text) : text;
}

}  // namespace rolecall
