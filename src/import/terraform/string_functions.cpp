// Terraform's string functions. A symbol (an unknown part of a string) is treated as a single
// character, and a result that would split one is unknown.

#include <re2/re2.h>

#include <array>
#include <functional>
#include <map>

#include "functions.h"
#include "rolecall/eval/scalars.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall::terraform {
namespace {

using enum Function::Needs;

/// Splits text into UTF-8 characters, with each symbol counting as one.
std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> units;
  for (; !text.empty(); text.remove_prefix(units.back().size()))
    units.push_back(text.substr(0, unit_size(text)));
  return units;
}

/// Compiles and caches `pattern`. Symbols are not valid UTF-8, so if `text` has any, the pattern
/// matches bytes instead.
const RE2& compiled(std::string_view pattern, std::string_view text) {
  thread_local std::map<std::pair<std::string, bool>, RE2> known;
  if (known.size() > 256) known.clear();
  RE2::Options options;
  options.set_log_errors(false);
  options.set_encoding(has_symbol(text) ? RE2::Options::EncodingLatin1
                                        : RE2::Options::EncodingUTF8);
  return known.try_emplace({std::string(pattern), has_symbol(text)}, std::string(pattern), options)
      .first->second;
}

using Groups = std::vector<re2::StringPiece>;

std::vector<Groups> matches_of(const RE2& pattern, std::string_view text, ValueArena& arena) {
  std::vector<Groups> all;
  Groups groups(static_cast<size_t>(pattern.NumberOfCapturingGroups()) + 1);
  for (size_t at = 0; at <= text.size() &&
                      pattern.Match({text.data(), text.size()}, at, text.size(), RE2::UNANCHORED,
                                    groups.data(), static_cast<int>(groups.size()));) {
    const auto end = static_cast<size_t>(groups[0].end() - text.data());
    const bool repeats =
        groups[0].empty() && !all.empty() && all.back()[0].end() == groups[0].begin();
    if (!repeats) all.push_back(groups);
    arena.spend(groups.size() * 32);
    at = !groups[0].empty() ? end : end + (end < text.size() ? unit_size(text.substr(end)) : 1);
  }
  return all;
}

/// Expands `$1` and `${name}` in a regex replacement string.
std::string expanded(std::string_view rewrite, const Groups& groups, const RE2& pattern) {
  std::string text;
  while (rewrite.contains('$')) {
    text += before(rewrite, "$");
    rewrite = after(rewrite, "$");
    const std::string_view::iterator ends =
        std::ranges::find_if(rewrite, [](char c) { return !is_alphanumeric(c) && c != '_'; });
    const bool braced = rewrite.starts_with('{') && rewrite.contains('}');
    const std::string name(braced ? before(rewrite.substr(1), "}")
                                  : std::string_view(rewrite.begin(), ends));
    rewrite.remove_prefix(
        name.empty() && rewrite.starts_with('$') ? 1 : name.size() + (braced ? 2 : 0));
    const auto named = pattern.NamedCapturingGroups().find(name);
    const double index = named != pattern.NamedCapturingGroups().end()
                             ? named->second
                             : parse_number(name).value_or(-1);
    if (name.empty()) text += '$';
    if (index >= 0 && index < static_cast<double>(groups.size()))
      text.append(groups[static_cast<size_t>(index)].begin(),
                  groups[static_cast<size_t>(index)].end());
  }
  return text.append(rewrite);
}

/// Whether a match starts or ends inside a symbol. Such a match says nothing about the real value.
bool cuts_symbol(const std::vector<Groups>& matches, std::string_view text) {
  const auto inside = [&](const char* at) {
    return at != nullptr && at < text.end() && is_continuation(*at);
  };
  return has_symbol(text) && std::ranges::any_of(matches, [&](const Groups& groups) {
           return std::ranges::any_of(groups, [&](re2::StringPiece group) {
             return inside(group.begin()) || inside(group.end());
           });
         });
}

Value replace(const Call& call) {
  const std::string_view text = call[0].text;
  const std::string_view from = call[1].text;
  if (call[0].is_unknown() || call[1].is_unknown()) return call.unknown();
  const bool is_regex = from.size() > 1 && from.starts_with('/') && from.ends_with('/');
  if (!is_regex && !from.empty()) {
    call.arena.spend(text.size() / from.size() * call[2].text.size());
    return text.contains(from) ? call.string(replace_all(text, from, call[2].text)) : call[0];
  }
  const RE2& pattern = compiled(is_regex ? from.substr(1, from.size() - 2) : "", text);
  if (!pattern.ok()) return has_symbol(from) ? call.unknown() : Value();
  const std::vector<Groups> matches = matches_of(pattern, text, call.arena);
  if (cuts_symbol(matches, text)) return call.unknown();
  std::string result;
  const char* done = text.data();
  for (const Groups& groups : matches) {
    const std::string part = expanded(call[2].text, groups, pattern);
    call.arena.spend(part.size());
    result.append(done, groups[0].begin()).append(part);
    done = groups[0].end();
  }
  return call.string(result.append(done, text.end()));
}

Value regex(const Call& call) {
  const RE2& pattern = compiled(call[0].text, call[1].text);
  if (!pattern.ok()) return {};
  const std::vector<Groups> matches = matches_of(pattern, call[1].text, call.arena);
  if (has_symbol(call[1].text) && (matches.empty() || cuts_symbol(matches, call[1].text)))
    return call.unknown();
  Values results;
  for (const Groups& groups : matches) {
    Values parts;
    for (size_t i = groups.size() > 1 ? 1 : 0; i < groups.size(); ++i) {
      const auto name = pattern.CapturingGroupNames().find(static_cast<int>(i));
      const Value part = groups[i].data() == nullptr && i > 0
                             ? ValueArena::null(call.span)
                             : call.string({groups[i].data(), groups[i].size()});
      parts.push_back(keyed(
          name == pattern.CapturingGroupNames().end() ? "" : call.arena.keep_text(name->second),
          part));
    }
    const Value captures =
        parts[0].key.empty() ? call.list(parts) : call.arena.object(parts, call.span);
    results.push_back(groups.size() == 1 ? parts[0] : captures);
  }
  if (call.name == "regexall") return call.list(results);
  return results.empty() ? Value() : results[0];
}

/// Formats `value` for one verb of `format`, such as `%-5s`. Returns nothing if it has the wrong
/// type.
std::optional<std::string> formatted(std::string_view flags, char verb, const Value& value) {
  if (has_symbol(value.text) && verb != 'q') return std::string(value.text);
  const auto number = parse_number(value.text);
  const auto precision =
      static_cast<int>(std::min(parse_number(after(flags, ".")).value_or(6), 100.0));
  std::string text = verb == 'q' || flags.contains('#') || !value.is_scalar()
                         ? encode_json(value)
                         : std::string(value.text);
  if (std::string_view("dxXobfe").contains(verb)) {
    if (!number || std::abs(*number) > 1e18) return std::nullopt;
    const std::string form = verb == 'f' || verb == 'e' ? format_text("{{:.{}{}}}", precision, verb)
                                                        : format_text("{{:{}}}", verb);
    const auto whole = static_cast<int64_t>(*number);
    text = verb == 'f' || verb == 'e' ? vformat_text(form, std::make_format_args(*number))
                                      : vformat_text(form, std::make_format_args(whole));
  } else if (verb == 's' && flags.contains('.')) {
    text.resize(std::min(text.size(), static_cast<size_t>(std::max(precision, 0))));
  }
  const std::string_view digits =
      before(flags.substr(std::min(flags.find_first_not_of("-+ #0"), flags.size())), ".");
  const auto width = static_cast<size_t>(std::min(parse_number(digits).value_or(0), 10000.0));
  const std::string padding(width - std::min(width, text.size()),
                            flags.starts_with('0') ? '0' : ' ');
  return flags.contains('-') ? text + padding : padding + text;
}

Value format(const Call& call) {
  if (call[0].is_unknown()) return call.unknown();
  std::string result;
  std::string_view rest = call[0].text;
  for (size_t next = 1; rest.contains('%');) {
    result += before(rest, "%");
    rest = after(rest, "%");
    const size_t end = rest.find_first_not_of("-+ #0123456789.[]");
    if (end == std::string_view::npos) return {};
    const std::string_view flags = rest.substr(0, end);
    if (flags.contains('['))
      next = static_cast<size_t>(
          std::clamp(parse_number(before(after(flags, "["), "]")).value_or(0), 0.0, 1e6));
    std::optional<std::string> text;
    if (rest[end] == '%') {
      text = "%";
    } else if (call[next]) {
      text = formatted(before(flags, "["), rest[end], call[next]);
    }
    if (!text) return {};
    next += rest[end] == '%' ? 0 : 1;
    call.arena.spend(text->size());
    result += *text;
    rest.remove_prefix(end + 1);
  }
  return call.string(result.append(rest));
}

Value formatlist(const Call& call) {
  const Value* longest = find_first(call.arguments, std::mem_fn(&Value::is_array));
  const bool any_unknown = std::ranges::any_of(call.arguments, &Value::is_unknown);
  Values results;
  for (size_t i = 0; i < (longest == nullptr ? 1 : longest->item_count); ++i) {
    Values row;
    for (const Value& argument : call.arguments) {
      if (argument.is_array() && argument.item_count != longest->item_count)
        return is_open(argument) || is_open(*longest) ? call.unknown() : Value();
      row.push_back(argument.is_array() ? argument.items()[i] : argument);
    }
    if (!results.emplace_back(format({call.name, row, call.span, call.arena}))) return {};
    results.back().spread = longest == nullptr ? any_unknown : longest->items()[i].spread;
  }
  return call.list(results);
}

Value join(const Call& call) {
  std::vector<std::string_view> parts;
  for (const Value& list : call.arguments.subspan(1)) {
    for (const Value& item : list.as_list()) {
      call.arena.spend(item.text.size() + call[0].text.size());
      parts.push_back(item.text);
    }
  }
  // `join("", x[*].json)` is an old idiom for `one(...)`. Return the item itself, to keep its
  // origin.
  return parts.size() == 1 && call[1].item_count == 1 && call[1].items()[0].is_string()
             ? call[1].items()[0]
             : call.string(joined(parts, call[0].text));
}

Value split_string(const Call& call) {
  Values parts;
  const std::string_view separator = call[0].text;
  std::string_view rest = call[1].text;
  for (const std::string_view unit : characters_of(separator.empty() ? rest : ""))
    parts.push_back(call.string(unit));
  for (; !separator.empty() && rest.contains(separator); rest = after(rest, separator)) {
    call.arena.spend(sizeof(Value));
    parts.push_back(call.string(before(rest, separator)));
  }
  if (!separator.empty()) parts.push_back(call.string(rest));
  return call.list(parts);
}

Value substr(const Call& call) {
  const std::vector<std::string_view> units = characters_of(call[0].text);
  const auto size = static_cast<int64_t>(units.size());
  const auto offset = call.integer(1);
  const auto length = call.integer(2);
  if (!offset || !length)
    return has_symbol(call[1].text) || has_symbol(call[2].text) ? call.unknown() : Value();
  const int64_t begin = std::clamp(*offset < 0 ? *offset + size : *offset, int64_t{0}, size);
  const int64_t end = *length < 0 ? size : std::min(size, begin + *length);
  const int64_t reach = *length < 0 ? begin : end;
  const auto counted = std::span(units).first(static_cast<size_t>(*offset < 0 ? size : reach));
  if (std::ranges::any_of(counted, has_symbol)) return call.unknown();
  return call.string(joined(
      std::span(units).subspan(static_cast<size_t>(begin), static_cast<size_t>(end - begin)), ""));
}

Value with_case(const Call& call) {
  std::string text(call[0].text);
  // Only ASCII has its case changed here.
  if (!has_symbol(text) && std::ranges::any_of(text, is_continuation)) return call.unknown();
  char previous = ' ';
  for (char& c : text) {
    const bool raise = call.name == "upper" ||
                       (call.name == "title" && !is_alphanumeric(previous) && previous != '_');
    previous = c;
    if (is_letter(c) && (raise || call.name == "lower"))
      c = raise ? static_cast<char>(c & ~0x20) : to_lower(c);
  }
  return call.string(text);
}

Value trimmed(const Call& call) {
  std::string_view text = call[0].text;
  const std::string_view other = call[1].text;
  if (call.name == "trimspace") return call.string(trim(text));
  if (call.name == "chomp") return call.string(text.substr(0, text.find_last_not_of("\r\n") + 1));
  if (call.name == "trimprefix")
    return call.string(text.substr(text.starts_with(other) ? other.size() : 0));
  if (call.name == "trimsuffix")
    return call.string(text.substr(0, text.size() - (text.ends_with(other) ? other.size() : 0)));
  std::vector<std::string_view> units = characters_of(text);
  while (!units.empty() && other.contains(units.back())) units.pop_back();
  return call.string(joined(
      std::span(
          std::ranges::find_if(units, [&](std::string_view unit) { return !other.contains(unit); }),
          units.end()),
      ""));
}

Value holds_part(const Call& call) {
  const std::string pattern = (call.name == "startswith" ? "" : "*") + escaped(call[1].text) +
                              (call.name == "endswith" ? "" : "*");
  call.arena.spend(pattern.size() * call[0].text.size() / 16);
  return call.answer(match(pattern, call[0].text));
}

Value path_part(const Call& call) {
  const std::string_view path = call[0].text.substr(0, call[0].text.find_last_not_of('/') + 1);
  if (call.name == "basename") return call.string(after_last(path, '/'));
  const size_t slash = call[0].text.rfind('/');
  return call.string(
      slash == std::string_view::npos ? "." : call[0].text.substr(0, std::max<size_t>(slash, 1)));
}

Value strrev(const Call& call) {
  std::vector<std::string_view> units = characters_of(call[0].text);
  std::ranges::reverse(units);
  return call.string(joined(units, ""));
}

Value indent(const Call& call) {
  const auto count = call.integer(0);
  if (!count || *count < 0 || *count > 1000) return {};
  call.arena.spend(static_cast<size_t>(*count * std::ranges::count(call[1].text, '\n')));
  return call.string(
      replace_all(call[1].text, "\n", "\n" + std::string(static_cast<size_t>(*count), ' ')));
}

constexpr auto kStringFunctions = std::to_array<Function>({
    {"basename", 1, Shapes, path_part},     {"chomp", 1, Shapes, trimmed},
    {"dirname", 1, Shapes, path_part},      {"endswith", 2, Shapes, holds_part},
    {"format", 1, Nothing, format},         {"formatlist", 1, Nothing, formatlist},
    {"indent", 2, Shapes, indent},          {"join", 2, Shapes, join},
    {"lower", 1, Shapes, with_case},        {"regex", 2, Shapes, regex},
    {"regexall", 2, Shapes, regex},         {"replace", 3, Nothing, replace},
    {"split", 2, Shapes, split_string},     {"startswith", 2, Shapes, holds_part},
    {"strcontains", 2, Shapes, holds_part}, {"strrev", 1, AllKnown, strrev},
    {"substr", 3, Shapes, substr},          {"title", 1, Shapes, with_case},
    {"trim", 2, Shapes, trimmed},           {"trimprefix", 2, Shapes, trimmed},
    {"trimspace", 1, Shapes, trimmed},      {"trimsuffix", 2, Shapes, trimmed},
    {"upper", 1, Shapes, with_case},
});

}  // namespace

std::span<const Function> string_functions() { return kStringFunctions; }

}  // namespace rolecall::terraform
