// Formats a message first and decodes its symbols afterwards, so that any argument may hold them.

#include "rolecall/text/format.h"

#include "rolecall/text/symbol.h"

namespace rolecall {

std::string vformat_text(std::string_view format, std::format_args args) {
  std::string text = std::vformat(format, args);
  return has_symbol(text) ? display(text) : text;
}

}  // namespace rolecall
