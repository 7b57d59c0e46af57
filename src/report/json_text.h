// JSON serialisation that the JSON, SARIF and graph reports share.

#pragma once

#include <nlohmann/json.hpp>

#include "rolecall/text/strings.h"

namespace rolecall {

using Json = nlohmann::ordered_json;

/// Serialises as ASCII only, with "##[" escaped, so that no control character or CI workflow
/// command reaches a terminal or a log.
inline std::string dump(const Json& json, int indent = 2) {
  std::string text = json.dump(indent, ' ', true, Json::error_handler_t::replace);
  if (text.contains("##[")) text = replace_all(text, "##[", "##\\u005b");
  return text;
}

/// Serialises `outline`, replacing its "@items" string with the list of converted `items`. They are
/// converted one at a time, so that a long report is never held as one JSON tree.
template <typename Items, typename Convert>
std::string dump_with_list(const Json& outline, const Items& items, const Convert& convert) {
  const std::string text = dump(outline);
  const std::string_view head = before(text, "\"@items\"");
  const std::string indent = "\n" + std::string(before(after_last(head, '\n'), "\""));
  const std::string inner = indent + "  ";
  std::string out = std::string(head) + "[";
  for (const auto& item : items) {
    out.append(out.ends_with('[') ? "" : ",")
        .append(inner)
        .append(replace_all(dump(convert(item)), "\n", inner));
  }
  return out.append(items.empty() ? "" : indent)
      .append("]")
      .append(after(text, "\"@items\""))
      .append("\n");
}

}  // namespace rolecall
