// Parses JSON with nlohmann's SAX parser, and records the span of each value. To parse a template,
// it masks the placeholders with valid JSON of the same length.

#include <nlohmann/json.hpp>

#include <array>

#include "json_error.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/syntax/placeholder.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"
#include "tree_builder.h"

namespace rolecall {
namespace {

using Kind = Value::Kind;

/// Bytes that mean themselves inside a string.
constexpr auto kPlain = [] {
  std::array<bool, 256> plain{};
  for (size_t c = ' '; c <= '~'; ++c) plain[c] = c != '"' && c != '\\';
  return plain;
}();

/// Feeds nlohmann's lexer and notes where each token lies. It steps over indentation and the
/// bodies of plain strings, which are most of a policy and need no lexing.
struct Cursor {
  std::string_view text;  // followed by a NUL, which ends each scan
  const char* at = nullptr;
  const char* last = nullptr;   // the byte given out last
  const char* token = nullptr;  // the start of the last string, number or word
  bool in_string = false;
  bool in_word = false;
  bool escaped = false;
  bool plain = false;

  void advance() {
    last = at++;
    const char c = *last;
    if (in_string) {
      in_string = escaped || c != '"';
      escaped = !escaped && c == '\\';
      if (!in_string) skip_blanks();
    } else if (c == '"') {
      start_string();
    } else if (c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']' ||
               is_blank(c)) {
      skip_blanks();
    } else if (!in_word) {
      in_word = true;
      token = last;
    }
  }

  void start_string() {
    token = last;
    in_string = true;
    const char* end = at;
    while (kPlain[static_cast<unsigned char>(*end)]) ++end;
    plain = *end == '"';
    if (plain) at = end;
  }

  void skip_blanks() {
    in_word = false;
    const char* end = at;
    while (is_blank(*end)) ++end;
    at = end;
  }

  size_t offset(const char* place) const { return static_cast<size_t>(place - text.data()); }
};

struct CursorIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  Cursor* cursor;

  char operator*() const { return *cursor->at; }
  CursorIterator& operator++() {
    cursor->advance();
    return *this;
  }
  bool operator==(const CursorIterator& /*end*/) const { return cursor->at == cursor->text.end(); }
};

/// A symbol is masked as a run of DEL, which the lexer passes through.
constexpr char kMask = '\x7F';

/// Puts the symbols of `original` back in place of their masks in `decoded`.
std::string with_symbols_back(std::string decoded, std::string_view original) {
  size_t at = 0;
  for (const std::string_view mark : symbols_in(original)) {
    at = std::min(decoded.find(kMask, at), decoded.size());
    decoded.replace(at, mark.size(), mark);
  }
  return decoded;
}

/// Receives nlohmann's SAX events, and builds the tree.
class Handler {
 public:
  /// `text` is the source's, or a copy of the same size with placeholders masked.
  Handler(const Source& source, std::string_view text) : source_(source), tree_(source) {
    cursor_.text = text;
    cursor_.at = cursor_.last = cursor_.token = text.data() + source.start();
  }

  Value parse() {
    nlohmann::json::sax_parse(CursorIterator{&cursor_}, CursorIterator{&cursor_}, this);
    // The lexer takes a NUL for the end of the text.
    if (*cursor_.last == '\0') throw json_error(source_, cursor_.offset(cursor_.last), {});
    return tree_.last();
  }

  bool null() { return word(Kind::Null); }
  bool boolean(bool /*value*/) { return word(Kind::Bool); }
  bool number_integer(int64_t /*value*/) { return word(Kind::Number); }
  bool number_unsigned(uint64_t /*value*/) { return word(Kind::Number); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return word(Kind::Number); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }

  bool string(const std::string& decoded) {
    tree_.add({.kind = Kind::String, .span = string_span(), .text = content(decoded)});
    return true;
  }

  bool key(const std::string& decoded) {
    tree_.key(content(decoded), string_span());
    return true;
  }

  bool start_object(size_t /*size*/) { return open(Kind::Object); }
  bool start_array(size_t /*size*/) { return open(Kind::Array); }
  bool end_object() { return end_array(); }
  bool end_array() {
    tree_.close(cursor_.offset(cursor_.last) + 1);
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    const bool whole_token = cursor_.in_word ||
                             std::string_view(error.what()).contains("unexpected number") ||
                             (*cursor_.last == '"' && !cursor_.in_string);
    const char* place = whole_token ? cursor_.token : cursor_.last;
    throw json_error(source_, cursor_.offset(place), error.what());
  }

 private:
  bool open(Kind kind) {
    tree_.open(kind, cursor_.offset(cursor_.last));
    return true;
  }

  /// Adds an unquoted value. If it is a masked placeholder, the value is unknown.
  bool word(Kind kind) {
    const size_t begin = cursor_.offset(cursor_.token);
    const Span span = source_.span(begin, cursor_.text.find_first_of(",]} \t\r\n", begin));
    if (cursor_.text[begin] == source_.text()[begin]) {
      tree_.add({.kind = kind, .span = span, .text = span.text()});
    } else {
      const bool evaluated = has_symbol(span.text());
      tree_.add({.kind = Kind::Unknown,
                 .computed = evaluated,
                 .span = span,
                 .text = evaluated ? span.text() : source_.keep(symbol(span.text()))});
    }
    return true;
  }

  Span string_span() const {
    return {&source_, static_cast<uint32_t>(cursor_.offset(cursor_.token)),
            static_cast<uint32_t>(cursor_.offset(cursor_.last) + 1)};
  }

  std::string_view content(const std::string& decoded) const {
    if (!cursor_.plain)
      return source_.keep(has_symbol(string_span().text())
                              ? with_symbols_back(decoded, string_span().text())
                              : decoded);
    const char* original = source_.text().data();
    return {original + cursor_.offset(cursor_.token) + 1, original + cursor_.offset(cursor_.last)};
  }

  const Source& source_;
  Cursor cursor_;
  TreeBuilder tree_;
};

/// `text` with each placeholder outside a string turned into a number of the same width, and each
/// quote within a placeholder into a blank.
std::string masked(std::string_view text) {
  std::string copy(text);
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t symbol_size = text[i] == kSymbolLead ? unit_size(text.substr(i)) : 0;
    const bool is_symbol = symbol_size > 2 && text[i + symbol_size - 1] == '\xBF';
    if (const size_t size = is_symbol ? symbol_size : placeholder_size(text.substr(i))) {
      const auto part = std::span(copy).subspan(i, size);
      if (in_string && is_symbol) {
        std::ranges::fill(part, kMask);
      } else if (in_string) {
        if (text[i] != '<') std::ranges::replace(part, '"', ' ');
      } else if (size > 2) {
        std::ranges::fill(part, '0');
        part[1] = '.';
      }
      i += size - 1;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (text[i] == '\\') {
      ++i;
    }
  }
  return copy;
}

}  // namespace

Value parse_json(const Source& source) { return Handler(source, source.text()).parse(); }

Value parse_json_template(const Source& source) try {
  return parse_json(source);
} catch (const SyntaxError&) {
  const std::string text = masked(source.text());
  if (text == source.text()) throw;
  return Handler(source, text).parse();
}

bool looks_like_json(std::string_view text) {
  text = trim(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  return (text.starts_with('{') && !text.starts_with("{{")) || text.starts_with('[');
}

}  // namespace rolecall
