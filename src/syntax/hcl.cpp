// The parts of the HCL parser that read tokens, attributes and blocks, and its entry points.

#include <set>

#include "hcl_parser.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "syntax_hints.h"

namespace rolecall::hcl {
namespace {

bool starts_name(std::string_view text) {
  // U+00A0 and U+2000 to U+203F are spaces and punctuation that editors insert, not letters.
  if (text.empty() || text.starts_with("\xC2\xA0") || text.starts_with("\xE2\x80")) return false;
  return is_letter(text[0]) || text[0] == '_' ||
         (static_cast<unsigned char>(text[0]) >= 0xC2 &&
          static_cast<unsigned char>(text[0]) <= 0xF4);
}

}  // namespace

const Attribute* Block::find(std::string_view name) const {
  return find_first(attributes, [&](const Attribute& attribute) { return attribute.name == name; });
}

Reader::Level::Level(Reader& reader, size_t cost) : reader_(reader), before_(reader.depth_) {
  deepen(cost);
}

/// `cost` is in tenths of a nesting level. Each operator in a chain such as `a + b + c` costs one.
void Reader::Level::deepen(size_t cost) {
  reader_.depth_ += cost;
  if (reader_.depth_ > kDeepestNesting * 10) {
    throw LimitError(reader_.source_.span(reader_.at_, reader_.at_ + 1),
                     format_text("nesting is over the limit of {} levels", kDeepestNesting));
  }
}

void Reader::fail(const std::string& cause) const {
  const std::string_view rest = text_.substr(std::min(at_, text_.size()));
  if (rest.starts_with('\''))
    throw syntax_error_at(source_, at_, "HCL", "HCL strings need double quotes, not single ones");
  const bool only_returns = text_.contains('\r') && !text_.contains('\n');
  throw syntax_error_at(
      source_, at_, "HCL",
      only_returns ? "its lines end in CR alone; save it with LF or CRLF" : cause);
}

void Reader::skip(bool lines) {
  for (char c = 0; (c = peek()) != '\0';) {
    if (c == ' ' || c == '\t' || c == '\r' || (c == '\n' && (lines || in_brackets_))) {
      ++at_;
    } else if (c == '#' || (c == '/' && peek(1) == '/')) {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (c == '/' && peek(1) == '*') {
      const size_t end = text_.find("*/", at_ + 2);
      if (end == std::string_view::npos) fail("this comment is not closed");
      at_ = end + 2;
    } else {
      return;
    }
  }
}

bool Reader::take(std::string_view token) {
  skip();
  if (peek() != token[0] || !sees(token)) return false;
  advance(token.size());
  return true;
}

bool Reader::take_word(std::string_view word) {
  const std::pair before(at_, end_of_token_);
  if (identifier() == word) return true;
  std::tie(at_, end_of_token_) = before;
  return false;
}

void Reader::expect(std::string_view token, std::string_view purpose) {
  if (!take(token)) fail(format_text("expected \"{}\" {}", token, purpose));
}

std::string_view Reader::identifier() {
  skip();
  size_t end = at_;
  const auto continues = [&](char c) {
    return is_alphanumeric(c) || c == '-' || is_continuation(c) || starts_name(text_.substr(end));
  };
  if (!starts_name(text_.substr(at_))) return {};
  while (end < text_.size() && continues(text_[end])) ++end;
  const std::string_view name = text_.substr(at_, end - at_);
  advance(name.size());
  return name;
}

std::string_view Reader::required_name(std::string_view purpose) {
  const std::string_view name = identifier();
  if (name.empty()) fail(format_text("expected {}", purpose));
  return name;
}

void Reader::item(Block& parent) {
  const size_t begin = at_;
  const std::string_view name = required_name("the name of an argument or a block");
  const Span name_span = since(begin);
  if (take("=")) {
    parent.attributes.push_back({name, name_span, expression()});
    return;
  }
  Block& block = parent.blocks.emplace_back(Block{.type = name});
  for (skip(); peek() != '{'; skip()) {
    if (peek() != '"') {
      block.labels.push_back(
          required_name(R"("=" after an argument's name, or "{" to open a block)"));
      continue;
    }
    const Expression label = quoted();
    if (label.parts.size() > 1 || (!label.parts.empty() && label.parts[0].kind != Kind::Text))
      throw SyntaxError(label.span, "a block's label cannot be a template");
    block.labels.push_back(label.parts.empty() ? "" : label.parts[0].text);
  }
  block.header = since(begin);
  advance(1);
  body(block, false);
  block.span = since(begin);
}

void Reader::body(Block& block, bool top) {
  const Level level(*this, 10);
  skip();
  const bool one_line = !top && peek() != '\n' && at_ < text_.size();
  for (skip(true); at_ < text_.size() && (top || peek() != '}'); skip(true)) {
    item(block);
    skip();
    if (one_line && peek() != '}')
      fail("a block that starts on one line must hold one argument and end there");
    if (!one_line && peek() != '\n' && at_ < text_.size())
      fail(peek() == ',' ? "arguments are separated by newlines, not commas"
                         : "expected the end of the line");
  }
  if (!top && !take("}")) throw SyntaxError(block.header, "this block is not closed");
  std::set<std::string_view> names;
  for (const Attribute& attribute : block.attributes) {
    if (block.attributes.size() > 1 && !names.insert(attribute.name).second)
      throw SyntaxError(attribute.name_span,
                        format_text("the argument \"{}\" is set twice", attribute.name));
  }
}

Block Reader::file() {
  Block root{.span = source_.span(at_, text_.size())};
  body(root, true);
  return root;
}

Expression Reader::whole_expression() {
  Expression value = enclosed();
  skip(true);
  if (at_ < text_.size()) fail("there is more text after the expression");
  return value;
}

Block parse_file(const Source& source) {
  limit_values(source);
  return Reader(source).file();
}

Expression parse_template(const Source& source) { return Reader(source).whole_template(); }

Expression parse_expression(const Source& source) { return Reader(source).whole_expression(); }

}  // namespace rolecall::hcl
