// Replaces each policy variable with a symbol named after its lower-cased key and its default
// value, so that equal variables compare equal in any statement.

#include "operand.h"

#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

Variable read_variable(std::string_view inside, const Source& source) {
  Variable variable{.key = trim(before(inside, ","))};
  std::string name = lower(variable.key);  // two spellings of one key are one symbol
  const std::string_view quoted = trim(after(inside, ","));
  if (quoted.size() >= 2 && quoted.front() == '\'' && quoted.back() == '\'') {
    variable.fallback = quoted.substr(1, quoted.size() - 2);
    name.append(", ").append(quoted);
  }
  variable.mark = source.keep(symbol("${" + name + "}"));
  return variable;
}

}  // namespace

Operand with_variables(const Value& node, std::string_view text, bool globs) {
  if (!text.contains("${")) return {&node, text};
  const Source& source = *node.span.source;
  std::string result;
  std::vector<Variable> variables;
  for (size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string_view inside = text.substr(open + 2, close - open - 2);
    result += text.substr(0, open);
    text.remove_prefix(close + 1);
    if (inside == "*" || inside == "?" || inside == "$") {
      result += globs ? escaped(inside) : std::string(inside);
    } else {
      result += variables.emplace_back(read_variable(inside, source)).mark;
    }
  }
  return {&node, source.keep(result.append(text)), source.keep_all(std::span(variables))};
}

}  // namespace rolecall
