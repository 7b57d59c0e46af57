// Tells placeholders from text that only looks like one, such as IAM's ${aws:username} and Lambda's
// $LATEST, and finds words that stand in for an ARN or one of its fields.

#include "rolecall/syntax/placeholder.h"

#include <re2/re2.h>

#include "rolecall/text/arn.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr size_t kLongestPlaceholder = 400;

bool may_start_placeholder(char c) { return c == '$' || c == '<' || c == '{' || c == '%'; }

/// Whether `inside`, the text between `${` and `}`, is an IAM policy variable.
bool is_policy_variable(std::string_view inside) {
  if (inside == "*" || inside == "?" || inside == "$") return true;
  const std::string_view prefix = trim(before(inside, ":"));
  const std::string_view name = after(inside, ":");
  // Not CloudFormation's ${AWS::Region}, the shell's ${X:-y}, or Serverless's ${self:x}.
  return !name.empty() && is_alphanumeric(name[0]) && prefix != "self" && prefix != "env" &&
         prefix != "opt" && prefix.find_first_of(" (?\"") == std::string_view::npos;
}

/// The size of the `${...}` that starts `text`, or zero if it is no placeholder. Nested braces rule
/// out a regular expression here.
size_t interpolation_size(std::string_view text) {
  int depth = 0;
  for (size_t i = 1; i < text.size() && text[i] != '\n'; ++i) {
    depth += static_cast<int>(text[i] == '{') - static_cast<int>(text[i] == '}');
    if (depth == 0) return i == 2 || is_policy_variable(text.substr(2, i - 2)) ? 0 : i + 1;
  }
  return 0;
}

/// Whether a field of an ARN is a word to be replaced, such as ACCOUNT_ID, my-region or xxxx.
bool is_stand_in(std::string_view field) {
  if (has_symbol(field) || field.empty() || !is_letter(field[0])) return false;
  const bool has_lower = std::ranges::any_of(field, [](char c) { return c >= 'a' && c <= 'z'; });
  if (!has_lower) return field != "AWS" && !std::ranges::any_of(field, is_digit);
  return icontains(field, "account") || icontains(field, "region") ||
         field.find_first_not_of('x') == std::string_view::npos;
}

/// Whether `text` is a word that stands in for a whole ARN, such as KMS_KEY_ARN.
bool is_blank_for_arn(std::string_view text) {
  const auto fits = [](char c) {
    return (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '-';
  };
  return (text.ends_with("_ARN") || text.ends_with("-ARN") || text.starts_with("ARN_")) &&
         std::ranges::all_of(text, fits);
}

std::optional<std::string> with_stand_ins(std::string_view text) {
  if (is_blank_for_arn(text)) return symbol(text);
  const auto arn = text.starts_with("arn:") ? split_arn(text) : std::nullopt;
  // A variable's own colon would shift the fields.
  if (!arn || text.substr(0, text.size() - arn->resource.size()).contains("${"))
    return std::nullopt;
  std::optional<std::string> result;
  for (const std::string_view field : {arn->account, arn->region, arn->partition}) {
    if (!is_stand_in(field)) continue;
    if (!result) result = text;
    result->replace(static_cast<size_t>(field.data() - text.data()), field.size(), symbol(field));
  }
  return result;
}

}  // namespace

size_t placeholder_size(std::string_view text) {
  if (text.size() < 2 || !may_start_placeholder(text[0])) return 0;
  text = text.substr(0, kLongestPlaceholder);
  if (text.starts_with("${")) return interpolation_size(text);
  if (text[0] == '{' && (is_blank(text[1]) || text[1] == '"')) return 0;
  // Real names in Lambda, EC2 and API Gateway.
  if (text.starts_with("$LATEST") ||
      (text.starts_with("$DEFAULT") && !text.starts_with("$DEFAULT_")))
    return 0;
  static const LazyRE2 kForms = {R"((\{\{.*?\}\}|<%=.*?%>|<<[\w .-]+>>|<[A-Za-z$][\w .:/-]*>)"
                                 R"(|\{[A-Za-z_][\w.-]*\}|\$\([\w.-]+\)|\$[A-Z][A-Z0-9_]+)"
                                 R"(|\$[a-z]+_\w+|%[sv]\b|%\(\w+\)s|%[A-Z][A-Z_]{2,}%))",
                                 RE2::Latin1};
  re2::StringPiece rest(text.data(), text.size());
  return RE2::Consume(&rest, *kForms) ? text.size() - rest.size() : 0;
}

std::optional<std::string> with_placeholders(std::string_view text) {
  if (std::ranges::none_of(text, may_start_placeholder)) return with_stand_ins(text);
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (rest.starts_with("$${")) continue;  // how a template spells a literal "${"
    const bool variable_brace = i > 0 && text[i - 1] == '$';
    const size_t size = variable_brace ? 0 : placeholder_size(rest);
    result += size == 0 ? std::string(1, text[i]) : symbol(rest.substr(0, size));
    if (size > 0) i += size - 1;
  }
  if (auto filled = with_stand_ins(result)) return filled;
  return result == text ? std::nullopt : std::optional(result);
}

}  // namespace rolecall
