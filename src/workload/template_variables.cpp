// Scans text for `{name}` variables and substitutes them. Braces do not nest and have no escape.

#include "rolecall/workload/template_variables.h"

#include <array>

#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Calls `literal` for the text between variables, and `variable` for each variable's name.
template <typename Literal, typename Variable>
void walk(std::string_view text, const Literal& literal, const Variable& variable) {
  for (size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    literal(text.substr(0, open));
    variable(text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
  literal(text);
}

template <typename Fill>
std::string filled(std::string_view text, const Fill& fill) {
  std::string result;
  walk(
      text, [&](std::string_view part) { result += part; },
      [&](std::string_view name) { result += fill(name); });
  return result;
}

}  // namespace

std::string fill_location(std::string_view text, const AwsLocation& location) {
  return filled(text, [&](std::string_view name) {
    std::string value;
    if (name == "partition") value = location.partition;
    if (name == "region") value = location.region;
    if (name == "account") value = location.account;
    if (name == "cluster") value = location.cluster;
    return value.empty() ? "{" + std::string(name) + "}" : value;
  });
}

std::string with_stand_ins(std::string_view text) {
  return filled(text, [](std::string_view name) { return "<" + std::string(name) + ">"; });
}

std::string with_symbols(std::string_view text) {
  return filled(text, [](std::string_view name) { return symbol("<" + std::string(name) + ">"); });
}

std::string with_stars(std::string_view text) {
  return filled(text, [](std::string_view /*name*/) { return "*"; });
}

Language language_of_template(std::string_view text) {
  static constexpr auto kSingleWords = std::to_array<std::string_view>(
      {"partition", "region", "account", "cluster", "nodegroup", "id", "uid", "hash"});
  Language language;
  const auto literal = [&](std::string_view part) {
    std::ranges::copy(literal_language(part), std::back_inserter(language));
  };
  walk(text, literal, [&](std::string_view name) {
    const bool may_have_slash = !contains(kSingleWords, name);
    const uint8_t stops = Token::kColon | (may_have_slash ? 0 : Token::kSlash);
    language.push_back({Token::Kind::One, stops});
    language.push_back({Token::Kind::Run, stops});
  });
  return language;
}

bool has_template_variable(std::string_view text) { return text.contains('{'); }

std::optional<std::string_view> cluster_in(std::string_view shape, std::string_view text) {
  constexpr std::string_view kVariable = "{cluster}";
  const std::string_view head = before(shape, kVariable);
  const std::string_view tail = after(shape, kVariable);
  if (!shape.contains(kVariable) || text.size() <= head.size() + tail.size() ||
      !istarts_with(text, head) || !iends_with(text, tail)) {
    return std::nullopt;
  }
  const std::string_view name = text.substr(head.size(), text.size() - head.size() - tail.size());
  return name.contains('/') ? std::nullopt : std::optional(name);
}

}  // namespace rolecall
