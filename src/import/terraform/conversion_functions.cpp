// Terraform's type conversion, encoding and numeric functions, such as `tostring`, `jsonencode` and
// `max`.

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <re2/re2.h>

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "functions.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/syntax/excerpt.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

using enum Function::Needs;

Value unchanged(const Call& call) { return call[0]; }

Value converted(const Call& call) {
  Value value = call[0];
  value.is_set = false;
  if (value.is_unknown() || value.kind == Value::Kind::Null || call.name == "tolist" ||
      call.name == "tomap")
    return value;
  if (!value.is_scalar()) return {};
  if (call.name == "tostring") return value.is_string() ? value : call.string(value.text);
  if (has_symbol(value.text)) return call.unknown();
  if (call.name == "tobool")
    return value.text == "true" || value.text == "false" ? call.answer(truth_of(value)) : Value();
  const auto number = parse_number(value.text);
  return number ? call.number(*number) : Value();
}

Value decoded(const Call& call) {
  const Values documents = decode_data(call[0]);
  if (documents.size() != 1) return {};
  return documents[0].is_unknown() && !has_symbol(call[0].text) ? Value() : documents[0];
}

Value base64encode(const Call& call) {
  namespace codec = boost::archive::iterators;
  using Encoder = codec::base64_from_binary<codec::transform_width<const char*, 6, 8>>;
  const std::string_view text = call[0].text;
  std::string result(Encoder(text.data()), Encoder(text.data() + text.size()));
  return call.string(result.append((3 - (text.size() % 3)) % 3, '='));
}

/// As in Terraform, line breaks are ignored, and padding is required.
Value base64decode(const Call& call) {
  namespace codec = boost::archive::iterators;
  using Decoder = codec::transform_width<codec::binary_from_base64<const char*>, 8, 6>;
  static const LazyRE2 kPadded = {
      "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}(?:[A-Za-z0-9+/]=|==))?"};
  std::string text(call[0].text);
  std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
  if (!RE2::FullMatch(text, *kPadded)) return {};
  std::string result(Decoder(text.data()), Decoder(text.data() + text.size()));
  result.resize(result.size() - count_of(text, '='));
  return has_symbol(result) ? Value() : call.string(result);
}

Value urlencode(const Call& call) {
  std::string result;
  for (const char c : call[0].text) {
    const bool plain = is_alphanumeric(c) || std::string_view("-_.~").contains(c);
    result += plain || c == ' ' ? std::string(1, plain ? c : '+')
                                : format_text("%{:02X}", static_cast<unsigned char>(c));
  }
  return call.string(result);
}

Value calculated(const Call& call) {
  std::vector<double> numbers;
  for (const Value& argument : call.name == "sum" ? call[0].items() : call.arguments) {
    const auto number = parse_number(argument.text);
    if (!number) return {};
    numbers.push_back(*number);
  }
  if (numbers.empty()) return {};
  if (call.name == "abs") return call.number(std::abs(numbers[0]));
  if (call.name == "ceil" || call.name == "floor")
    return call.number(call.name == "ceil" ? std::ceil(numbers[0]) : std::floor(numbers[0]));
  if (call.name == "signum") return call.number(numbers[0] == 0 ? 0 : std::copysign(1, numbers[0]));
  if (call.name == "pow") return call.number(std::pow(numbers[0], numbers[1]));
  if (call.name == "sum") return call.number(std::accumulate(numbers.begin(), numbers.end(), 0.0));
  return call.number(call.name == "max" ? std::ranges::max(numbers) : std::ranges::min(numbers));
}

Value parseint(const Call& call) {
  const int64_t base = call.integer(1).value_or(0);
  if (base < 2 || base > 36) return call.unknown();
  const std::string_view text = call[0].text;
  int64_t number = 0;
  const auto [end, fault] =
      std::from_chars(text.data(), text.data() + text.size(), number, static_cast<int>(base));
  const bool whole = fault == std::errc() && end == text.data() + text.size();
  return whole ? call.number(static_cast<double>(number)) : Value();
}

constexpr auto kConversionFunctions = std::to_array<Function>({
    {"abs", 1, AllKnown, calculated},
    {"abspath", 1, Nothing, unchanged},  // calls.cpp handles known paths; this gets the rest
    {"base64decode", 1, AllKnown, base64decode},
    {"base64encode", 1, AllKnown, base64encode},
    {"ceil", 1, AllKnown, calculated},
    {"floor", 1, AllKnown, calculated},
    {"jsondecode", 1, Shapes, decoded},
    {"jsonencode", 1, Nothing,
     [](const Call& call) { return call.arena.encoded(call[0], call.span); }},
    {"max", 1, AllKnown, calculated},
    {"min", 1, AllKnown, calculated},
    {"nonsensitive", 1, Nothing, unchanged},
    {"parseint", 2, AllKnown, parseint},
    {"pow", 2, AllKnown, calculated},
    {"sensitive", 1, Nothing,
     [](const Call& call) {
       if (call[0].is_scalar() && !call[0].computed) mark_secret(call[0].span);
       return call[0].is_unknown() ? call[0]
                                   : call.arena.secret("a sensitive value", call[0], call.span);
     }},
    {"signum", 1, AllKnown, calculated},
    {"sum", 1, AllKnown, calculated},
    {"tobool", 1, Nothing, converted},
    {"tolist", 1, Nothing, converted},
    {"tomap", 1, Nothing, converted},
    {"tonumber", 1, Nothing, converted},
    {"tostring", 1, Nothing, converted},
    {"urlencode", 1, AllKnown, urlencode},
    {"yamldecode", 1, Shapes, decoded},
    // Encoded as JSON, which is valid YAML: only the data matters here, not its layout.
    {"yamlencode", 1, Nothing,
     [](const Call& call) { return call.arena.encoded(call[0], call.span); }},
});

}  // namespace

std::span<const Function> conversion_functions() { return kConversionFunctions; }

}  // namespace rolecall::terraform
