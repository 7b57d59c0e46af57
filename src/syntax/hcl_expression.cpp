// The part of the HCL parser that reads expressions. Binary operators use precedence climbing.

#include <array>
#include <utility>

#include "hcl_parser.h"
#include "rolecall/text/strings.h"

namespace rolecall::hcl {
namespace {

struct Infix {
  std::string_view token;
  int precedence;
};

// The first match wins, so "<=" must come before "<".
constexpr auto kInfixes = std::to_array<Infix>({{"||", 1},
                                                {"&&", 2},
                                                {"==", 3},
                                                {"!=", 3},
                                                {"<=", 4},
                                                {">=", 4},
                                                {"<", 4},
                                                {">", 4},
                                                {"+", 5},
                                                {"-", 5},
                                                {"*", 6},
                                                {"/", 6},
                                                {"%", 6}});

/// Moves its arguments into a vector; a braced list would copy them.
template <typename... Parts>
std::vector<Expression> parts(Parts... each) {
  std::vector<Expression> all;
  all.reserve(sizeof...(each));
  (all.push_back(std::move(each)), ...);
  return all;
}

}  // namespace

Expression Reader::expression() {
  const Level level(*this, 10);
  skip();
  const size_t begin = at_;
  Expression condition = binary(1);
  if (!take("?")) return condition;
  Expression yes = expression();
  expect(":", "between the two results of a conditional");
  Expression no = expression();
  return {.kind = Kind::Conditional,
          .span = since(begin),
          .parts = parts(std::move(condition), std::move(yes), std::move(no))};
}

Expression Reader::enclosed() {
  const bool outer = std::exchange(in_brackets_, true);
  Expression value = expression();
  skip();
  in_brackets_ = outer;
  return value;
}

Expression Reader::binary(int lowest) {
  Level level(*this);
  skip();
  const size_t begin = at_;
  Expression left = unary();
  while (true) {
    skip();
    const Infix* infix = find_first(
        kInfixes, [&](const Infix& each) { return peek() == each.token[0] && sees(each.token); });
    if (infix == nullptr || infix->precedence < lowest) return left;
    advance(infix->token.size());
    level.deepen(1);
    Expression right = binary(infix->precedence + 1);
    left = {.kind = Kind::Binary,
            .span = since(begin),
            .text = infix->token,
            .parts = parts(std::move(left), std::move(right))};
  }
}

Expression Reader::unary() {
  skip();
  const size_t begin = at_;
  if (peek() != '!' && peek() != '-') return postfix(primary(), begin, false);
  const Level level(*this, 10);
  advance(1);
  Expression operand = unary();
  return {.kind = Kind::Unary,
          .span = since(begin),
          .text = text_.substr(begin, 1),
          .parts = parts(std::move(operand))};
}

Expression Reader::primary() {
  const size_t begin = at_;
  const char c = peek();
  if (c == '"') return quoted();
  if (c == '[') return tuple();
  if (c == '{') return object();
  if (is_digit(c)) return number();
  if (sees("<<")) return heredoc();
  if (c != '(') return named();
  advance(1);
  Expression inner = enclosed();
  expect(")", "to close the parenthesis");
  return {.kind = Kind::Group, .span = since(begin), .parts = parts(std::move(inner))};
}

Expression Reader::number() {
  const size_t begin = at_;
  const auto digits = [&] {
    while (is_digit(peek())) advance(1);
  };
  digits();
  if (peek() == '.' && is_digit(peek(1))) {
    advance(1);
    digits();
  }
  const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
  if (to_lower(peek()) == 'e' && is_digit(peek(1 + sign))) {
    advance(1 + sign);
    digits();
  }
  return {.kind = Kind::Number, .span = since(begin), .text = since(begin).text()};
}

/// A variable, a function call, `true`, `false` or `null`.
Expression Reader::named() {
  const size_t begin = at_;
  required_name("an expression");
  while (sees("::")) {  // provider::aws::arn_parse
    advance(2);
    required_name("a function's name");
  }
  Expression value{.kind = Kind::Variable, .span = since(begin), .text = since(begin).text()};
  if (!take("(")) {
    if (value.text == "true" || value.text == "false") value.kind = Kind::Bool;
    if (value.text == "null") value.kind = Kind::Null;
    return value;
  }
  value.kind = Kind::Call;
  for (skip(true); peek() != ')'; skip(true)) {
    value.parts.push_back(enclosed());
    value.expands = take("...");
    skip(true);
    if (value.expands || !take(",")) break;
  }
  expect(")", "or a comma after the argument");
  value.span = since(begin);
  return value;
}

/// Parses what follows a dot: an attribute's name, or an index as in `list.0`.
Expression Reader::member(Expression base, size_t begin) {
  skip();
  if (!is_digit(peek())) {
    const std::string_view name = required_name("an attribute's name after the dot");
    return {.kind = Kind::Attribute,
            .span = since(begin),
            .text = name,
            .parts = parts(std::move(base))};
  }
  const size_t first = at_;
  while (is_digit(peek())) advance(1);
  return {.kind = Kind::Index,
          .span = since(begin),
          .parts = parts(
              std::move(base),
              Expression{.kind = Kind::Number, .span = since(first), .text = since(first).text()})};
}

/// Parses the attributes, indexes and splats after `base`. The splat `.*` applies only the
/// attributes that follow it to each element, while `[*]` applies indexes too.
Expression Reader::postfix(Expression base, size_t begin, bool attributes_only) {
  Level level(*this);
  const auto splat = [&](bool short_form) {
    Expression each = postfix({.kind = Kind::Element, .span = since(begin)}, begin, short_form);
    base = {.kind = Kind::Splat,
            .span = since(begin),
            .parts = parts(std::move(base), std::move(each))};
  };
  while (true) {
    skip();
    level.deepen(1);
    if (peek() == '.' && !sees("...") && !(attributes_only && sees(".*"))) {
      advance(1);
      if (take("*")) {
        splat(true);
      } else {
        base = member(std::move(base), begin);
      }
    } else if (attributes_only || !take("[")) {
      return base;
    } else if (skip(true); take("*")) {
      expect("]", "to close the splat");
      splat(false);
    } else {
      Expression key = enclosed();
      expect("]", "to close the index");
      base = {.kind = Kind::Index,
              .span = since(begin),
              .parts = parts(std::move(base), std::move(key))};
    }
  }
}

Expression Reader::tuple() {
  const size_t begin = at_;
  advance(1);
  skip(true);
  if (take_word("for")) return loop(begin, false);
  Expression list{.kind = Kind::Tuple};
  for (; peek() != ']'; skip(true)) {
    list.parts.push_back(enclosed());
    if (!take(",")) break;
  }
  expect("]", "or a comma after the element");
  list.span = since(begin);
  return list;
}

Expression Reader::object() {
  const size_t begin = at_;
  advance(1);
  skip(true);
  if (take_word("for")) return loop(begin, true);
  const bool outer = std::exchange(in_brackets_, false);
  Expression map{.kind = Kind::Object};
  for (; peek() != '}'; skip(true)) {
    Expression& key = map.parts.emplace_back(expression());
    if (key.kind == Kind::Variable || key.kind == Kind::Null || key.kind == Kind::Bool)
      key.kind = Kind::Text;  // a bare word as a key is a literal string
    if (!take("=") && !take(":")) fail(R"(expected "=" after the key)");
    map.parts.push_back(expression());
    if (!take(",") && peek() != '\n' && peek() != '}')
      fail("expected a comma or a line end after the value");
  }
  advance(1);
  in_brackets_ = outer;
  map.span = since(begin);
  return map;
}

void Reader::loop_header(Expression& loop) {
  loop.text = required_name("a name after \"for\"");
  if (take(","))
    loop.key_name = std::exchange(loop.text, required_name("a second name after the comma"));
  if (!take_word("in")) fail("expected \"in\" after the names");
  loop.parts.push_back(expression());
}

Expression Reader::loop(size_t begin, bool of_object) {
  const bool outer = std::exchange(in_brackets_, true);
  Expression result{.kind = Kind::For};
  loop_header(result);
  expect(":", "after the collection");
  Expression first = expression();
  if (of_object) expect("=>", "between the key and the value");
  Expression value = of_object ? expression() : std::exchange(first, {});
  result.expands = of_object && take("...");
  result.parts.push_back(take_word("if")
                             ? expression()
                             : Expression{.kind = Kind::Bool, .span = value.span, .text = "true"});
  result.parts.push_back(std::move(value));
  if (of_object) result.parts.push_back(std::move(first));
  expect(of_object ? "}" : "]", "to close the for expression");
  in_brackets_ = outer;
  result.span = since(begin);
  return result;
}

}  // namespace rolecall::hcl
