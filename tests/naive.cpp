// IAM's evaluation rules in their simplest form, as a reference for the real evaluator. It handles
// only what the random policies use: IPv4 addresses and dates in January 1970, for example.

#include "naive.h"

#include <optional>

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall::test {
namespace {

using Text = std::string;

std::optional<Text> substituted(Text text, const NaiveRequest& request) {
  while (text.contains("${")) {
    const Text name(before(after(text, "${"), "}"));
    const auto found = request.context.find(lower(name));
    if (found == request.context.end() || found->second.size() != 1) return std::nullopt;
    text = replace_all(text, format_text("${{{}}}", name), found->second[0]);
  }
  return text;
}

bool arn_fits(const Text& pattern, const Text& arn) {
  const auto wanted = split(pattern, ':');
  const auto given = split(arn, ':');
  if (wanted.size() < 6) return naive_glob(pattern, arn);
  if (given.size() < 6) return false;
  for (size_t i = 0; i < 5; ++i) {
    if (!naive_glob(wanted[i], given[i])) return false;
  }
  return naive_glob(joined(std::span(wanted).subspan(5), ":"),
                    joined(std::span(given).subspan(5), ":"));
}

/// IPv4 only.
bool address_fits(const Text& block, const Text& address) {
  const auto number = [](std::string_view text) {
    uint64_t sum = 0;
    for (const std::string_view part : split(text, '.')) sum = (sum * 256) + std::stoul(Text(part));
    return sum;
  };
  if (address.contains(':')) return false;
  const int host_bits = block.contains('/') ? 32 - std::stoi(Text(after(block, "/"))) : 0;
  return number(before(block, "/")) >> host_bits == number(address) >> host_bits;
}

bool order_fits(const Text& op, double limit, double given) {
  if (op.contains("LessThan") && given < limit) return true;
  if (op.contains("GreaterThan") && given > limit) return true;
  return op.contains("Equals") && given == limit;
}

/// Days of January 1970 only.
double seconds(const Text& date) {
  if (!date.contains('T')) return std::stod(date);
  const auto part = [&](size_t at) { return std::stod(date.substr(at, 2)); };
  return ((part(8) - 1) * 86400) + (part(11) * 3600) + (part(14) * 60) + part(17);
}

bool fits(const Text& op, const Text& wanted, const Text& given) {
  if (op.contains("Arn")) return arn_fits(wanted, given);
  if (op.contains("Like")) return naive_glob(wanted, given);
  if (op.contains("IgnoreCase") || op.contains("Bool")) return lower(wanted) == lower(given);
  if (op.contains("IpAddress")) return address_fits(wanted, given);
  if (op.contains("Numeric")) return order_fits(op, std::stod(wanted), std::stod(given));
  if (op.contains("Date")) return order_fits(op, seconds(wanted), seconds(given));
  return wanted == given;
}

bool any_fits(const Text& op, const Value& list, const Text& given, const NaiveRequest& request) {
  return std::ranges::any_of(list.as_list(), [&](const Value& item) {
    const auto wanted = substituted(Text(item.text), request);
    return wanted && fits(op, *wanted, given);
  });
}

bool holds(const Text& op, const Value& test, const NaiveRequest& request) {
  const auto found = request.context.find(lower(test.key));
  const std::vector<Text> values =
      found == request.context.end() ? std::vector<Text>() : found->second;
  if (op == "Null") return any_fits("Bool", test, values.empty() ? "true" : "false", request);
  const auto passes = [&](const Text& value) {
    return any_fits(op, test, value, request) != op.contains("Not");
  };
  if (op.contains("ForAllValues"))
    return values == std::vector<Text>{""} || std::ranges::all_of(values, passes);
  if (op.contains("ForAnyValue")) return std::ranges::any_of(values, passes);
  if (values.empty()) return op.contains("IfExists") || op.contains("Not");
  return values.size() == 1 && passes(values[0]);
}

bool applies(const Value& statement, const NaiveRequest& request) {
  const auto names_action = [&](const Value& list) {
    return std::ranges::any_of(list.as_list(), [&](const Value& item) {
      return naive_glob(lower(item.text), lower(request.action));
    });
  };
  const auto names_resource = [&](const Value& list) {
    return any_fits("Like", list, request.resource, request);
  };
  if (statement["Action"] ? !names_action(statement["Action"])
                          : names_action(statement["NotAction"]))
    return false;
  if (statement["Resource"] ? !names_resource(statement["Resource"])
                            : names_resource(statement["NotResource"]))
    return false;
  for (const Value& block : statement["Condition"].items()) {
    for (const Value& test : block.items()) {
      if (!holds(Text(block.key), test, request)) return false;
    }
  }
  return true;
}

}  // namespace

bool naive_glob(std::string_view pattern, std::string_view text) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '*')
    return naive_glob(pattern.substr(1), text) ||
           (!text.empty() && naive_glob(pattern, text.substr(1)));
  return !text.empty() && (pattern[0] == '?' || pattern[0] == text[0]) &&
         naive_glob(pattern.substr(1), text.substr(1));
}

std::string naive_decide(const std::vector<const Value*>& layers, const NaiveRequest& request) {
  bool every_layer_allows = true;
  for (const Value* layer : layers) {
    bool allows = false;
    for (const Value& statement : (*layer)["Statement"].as_list()) {
      if (!applies(statement, request)) continue;
      if (statement["Effect"].text == "Deny") return "explicit-deny";
      allows = true;
    }
    every_layer_allows = every_layer_allows && allows;
  }
  return every_layer_allows ? "allow" : "implicit-deny";
}

}  // namespace rolecall::test
