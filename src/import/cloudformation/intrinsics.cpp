// Evaluates CloudFormation's intrinsic functions (Ref, Fn::Sub, Fn::If and so on) and conditions. A
// result that depends on the deployment becomes an unknown value.

#include "intrinsics.h"

#include <ranges>
#include <utility>

#include "rolecall/eval/scalars.h"
#include "rolecall/syntax/compose.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Splits an intrinsic call, written as `Fn::Sub: x` or `!Sub x`, into its name ("Sub") and its
/// argument. The name is empty if `node` is not a call.
std::pair<std::string_view, const Value*> as_call(const Value& node) {
  if (node.is_unknown() && node.made_of != nullptr)
    return {node.made_of->structure->key, node.made_of->structure};
  if (!node.is_object() || node.items().size() != 1) return {};
  const Value& only = node.items()[0];
  if (only.key.starts_with("Fn::")) return {only.key.substr(4), &only};
  return {only.key == "Ref" || (only.key == "Condition" && only.is_string()) ? only.key : "",
          &only};
}

const Value& nth(const Value& list, size_t index) {
  static constexpr Value kMissing;
  return list.is_array() && index < list.items().size() ? list.items()[index] : kMissing;
}

/// Renders an expression as a name for its unknown result. JSON and YAML's short and long forms all
/// give the same name.
std::string code_of(const Value& node) {
  if (const auto [function, argument] = as_call(node); !function.empty())
    return format_text("{} {}", function, code_of(*argument));
  if (node.is_object()) return "...";
  std::vector<std::string> items;
  for (const Value& item : node.items() | std::views::take(4)) items.push_back(code_of(item));
  return node.is_array() ? format_text("[{}]", joined(items, ", ")) : std::string(node.text);
}

}  // namespace

/// Returns a missing value for AWS::NoValue.
Value Template::evaluate(const Value& node) {
  arena_.spend(16);
  if (node.is_string() && node.text.contains("{{resolve:"))
    return in_place_of(
        node, arena_.hiding(before(node.text.substr(node.text.find("{{resolve:") + 2), "}}"), node,
                            node.span));
  if (node.items().empty() && node.made_of == nullptr) return node;
  if (++depth_ > 4 * kDeepestNesting)
    throw LimitError(node.span, format_text("references are nested over the limit of {} levels",
                                            4 * kDeepestNesting));
  const auto [function, argument] = as_call(node);
  Value result = function.empty() || function == "Condition" ? container(node)
                                                             : call(function, *argument, node.span);
  --depth_;
  if (function.empty() || !result) return result;
  return in_place_of(node, result);
}

Value Template::container(const Value& node) {
  Values items;
  items.reserve(node.items().size());
  bool same = true;
  for (const Value& item : node.items()) {
    Value value = evaluate(item);
    if (item.key.starts_with("Fn::")) value = keyed(item.key, unread_call(item));
    value.spread = item.key.starts_with("Fn::") || (value.spread && node.is_array());
    same = same && value && value.first_item == item.first_item &&
           value.text.data() == item.text.data();
    if (value) items.push_back(value);
  }
  if (same) return node;
  Value result = arena_.with_items(node, items);
  // If an item was dropped as AWS::NoValue, mark the result as computed: a fix that rewrote it
  // would lose that item.
  result.computed = items.size() < node.items().size();
  return result;
}

Value Template::unknown_call(std::string_view function, const Value& written, const Value& given,
                             Span span) {
  Values inputs = {given};
  if (arena_.is_exact()) {
    const std::string_view map = nth(given, 0).text;
    if (function == "Transform") add_dependencies(written, inputs);
    if (function == "FindInMap")
      inputs.push_back(has_symbol(map) ? root_["Mappings"] : root_["Mappings"][map]);
    if (function == "Ref") inputs.append_range(std::array{root_["Parameters"], arguments_});
  }
  return arena_.unknown_result(format_text("{} {}", function, code_of(written)), function, inputs,
                               span);
}

std::string Template::guard_of(std::string_view condition, bool holds) {
  if (!arena_.is_exact()) return "";
  const Value& declared = root_["Conditions"][condition];
  const std::string name = prefix_ + std::string(condition);
  const auto [entry, is_new] =
      condition_values_.try_emplace(condition, arena_.unknown(name, declared.span));
  if (is_new && declared) {
    const bool outer = std::exchange(in_condition_, true);
    Values inputs = {evaluate(declared)};
    in_condition_ = outer;
    add_dependencies(declared, inputs);
    entry->second = arena_.unknown_result(name, "condition", inputs, declared.span);
  }
  return std::string(arena_.guard(entry->second, holds));
}

void Template::add_dependencies(const Value& node, Values& inputs) {
  const auto [function, argument] = as_call(node);
  if (function == "Condition" || (node.key == "Condition" && node.is_string()))
    inputs.push_back(
        arena_.string(guard_of(function.empty() ? node.text : argument->text), node.span));
  if (node.key == "Location" && node.is_string() && !node.text.contains("://")) {
    const SourcePtr file = workspace_.read_beside(*root_.span.source, node.text);
    inputs.push_back(arena_.string(file ? stable_hash(file->text()) : "", node.span));
    // An included file may refer to any of the template's inputs.
    inputs.append_range(
        std::array{root_["Parameters"], root_["Mappings"], root_["Conditions"], arguments_});
  }
  if (node.is_unknown() && argument != nullptr) add_dependencies(*argument, inputs);
  for (const Value& item : node.items()) add_dependencies(item, inputs);
}

Value Template::unread_call(const Value& member) {
  if (!arena_.is_exact()) return arena_.unknown(member.key, member.span);
  Values inputs = {member, evaluate(member)};
  add_dependencies(member, inputs);
  // A loop's variable may be part of a name that it refers to.
  if (member.key.starts_with("Fn::ForEach"))
    inputs.append_range(
        std::array{root_["Parameters"], root_["Mappings"], root_["Conditions"], arguments_});
  return arena_.unknown_result(member.key, member.key, inputs, member.span);
}

Value Template::undecided_if(const Value& argument, Span span) {
  const std::string_view condition = nth(argument, 0).text;
  const std::string name = format_text("{}If {}", prefix_, condition);
  if (!arena_.is_exact()) return arena_.hiding(name, argument, span);
  const std::array branches = {evaluate(nth(argument, 1)), evaluate(nth(argument, 2))};
  // With AWS::NoValue in one branch, the other is an optional item.
  if (static_cast<bool>(branches[0]) != static_cast<bool>(branches[1]))
    return arena_.guarded(branches[branches[0] ? 0 : 1],
                          guard_of(condition, static_cast<bool>(branches[0])));
  return arena_.unknown_result(name, guard_of(condition), branches, span);
}

Value Template::call(std::string_view function, const Value& argument, Span span) {
  if (function == "Sub") return substitute(argument, span);
  if (function == "If") {
    const Truth holds = named_condition(nth(argument, 0).text, span);
    if (holds != Truth::Maybe) return evaluate(nth(argument, holds == Truth::Yes ? 1 : 2));
    return undecided_if(argument, span);
  }
  const Value given = evaluate(argument);
  if (function == "Ref" && !has_symbol(given.text)) return reference(given.text, span);
  if (function == "GetAtt") {
    return given.is_array() ? attribute(nth(given, 0).text, nth(given, 1).text, span)
                            : attribute(before(given.text, "."), after(given.text, "."), span);
  }
  if (function == "Join" && nth(given, 1).is_array())
    return join(nth(given, 0), nth(given, 1), span);
  if (function == "Split" && nth(given, 1).is_string() &&
      !(arena_.is_exact() && holds_symbol(given)))
    return split_text(nth(given, 0), nth(given, 1), span);
  if (const Value found = function == "FindInMap" ? find_in_map(given) : Value()) return found;
  if (function == "ToJsonString") return arena_.encoded(given, span);
  if (function == "Length" && given.is_array() && !is_open(given))
    return arena_.number(static_cast<double>(given.items().size()), span);
  if (const auto index = function == "Select" ? parse_number(nth(given, 0).text) : std::nullopt;
      index && *index >= 0 && *index < 1e6 && !is_open(nth(given, 1))) {
    if (const Value& chosen = nth(nth(given, 1), static_cast<size_t>(*index))) return chosen;
  }
  return unknown_call(function, argument, given, span);
}

Value Template::join(const Value& separator, const Value& list, Span span) {
  Composer composer;
  for (const Value& item : list.items()) {
    if (&item != list.first_item) composer.append_result(separator.text, separator.span);
    if (item.computed) {
      composer.append_result(item.text, item.span);
    } else {
      composer.append_written(item.text, item.span);
    }
    arena_.spend(item.text.size() + separator.text.size());
  }
  return composer.finish(span, arena_.owner());
}

Value Template::split_text(const Value& separator, const Value& text, Span span) {
  Values parts;
  std::string_view rest = text.text;
  for (; !separator.text.empty() && rest.contains(separator.text);
       rest = after(rest, separator.text))
    parts.push_back(arena_.string(before(rest, separator.text), span));
  parts.push_back(arena_.string(rest, span));
  return arena_.list(parts, span);
}

Value Template::find_in_map(const Value& arguments) const {
  const Value& map = root_["Mappings"][nth(arguments, 0).text];
  const std::string_view row = nth(arguments, 1).text;
  const std::string_view column = nth(arguments, 2).text;
  if (const Value& found = map[row][column]) return found;
  // An unknown top-level key does not matter if every key gives the same value.
  const auto agrees = [&](const Value& each) {
    return each[column].is_scalar() && each[column].text == map.items()[0][column].text;
  };
  if (has_symbol(row) && !map.items().empty() && std::ranges::all_of(map.items(), agrees))
    return map.items()[0][column];
  const Value& otherwise = nth(arguments, 3)["DefaultValue"];
  return otherwise && !has_symbol(row) && !has_symbol(column) ? otherwise : Value();
}

Value Template::substitute(const Value& argument, Span span) {
  const Value& written = argument.is_array() ? nth(argument, 0) : argument;
  if (!written.is_scalar())
    return unknown_call("Sub", argument, arena_.is_exact() ? evaluate(argument) : argument, span);
  const Value variables = evaluate(nth(argument, 1));
  Composer aligned;
  aligned.append_written(written.text, written.span);
  const Value whole = aligned.finish(span, arena_.owner());

  const std::string_view text = written.text;
  Composer composer;
  size_t done = 0;
  for (size_t open = 0, close = 0; (open = text.find("${", done)) != std::string_view::npos &&
                                   (close = text.find('}', open)) != std::string_view::npos;) {
    const std::string_view name = trim(text.substr(open + 2, close - open - 2));
    const bool literal = name.starts_with('!');
    composer.append_part(whole, done, literal ? open + 2 : open);
    done = literal ? text.find('!', open) + 1 : close + 1;
    if (literal) continue;
    const Span place = written_at(whole, open, close + 1);
    Value value = variables[name];
    if (!value)
      value = name.contains('.') ? attribute(before(name, "."), after(name, "."), place)
                                 : reference(name, place);
    if (open == 0 && done == text.size() && value.is_unknown()) return value;
    composer.append_result(value.text, place);
    arena_.spend(value.text.size());
  }
  composer.append_part(whole, done, text.size());
  return composer.finish(span, arena_.owner());
}

Truth Template::named_condition(std::string_view name, Span span) {
  const Value& declared = root_["Conditions"][name];
  if (!declared) fault(span, format_text("the template has no condition called {}", name));
  const auto [entry, is_new] = conditions_.try_emplace(name, Truth::Maybe);
  if (!is_new || !declared) return entry->second;
  const bool outer = std::exchange(in_condition_, true);
  entry->second = ++depth_ > 4 * kDeepestNesting ? Truth::Maybe : condition(declared);
  --depth_;
  in_condition_ = outer;
  return entry->second;
}

Truth Template::condition(const Value& node) {
  const auto [function, argument] = as_call(node);
  const auto holds = [&](const Value& operand) { return condition(operand); };
  if (function == "Condition") return named_condition(argument->text, node.span);
  if (function == "And") return all(argument->items(), holds);
  if (function == "Or") return any(argument->items(), holds);
  if (function == "Not") return ~condition(nth(*argument, 0));
  if (function != "Equals") return truth_of(evaluate(node));
  const Value left = evaluate(nth(*argument, 0));
  const Value right = evaluate(nth(*argument, 1));
  return left.items().empty() && right.items().empty() ? match(escaped(left.text), right.text)
                                                       : Truth::Maybe;
}

}  // namespace rolecall
