// The HCL parser's class, which hcl.cpp, hcl_expression.cpp and hcl_template.cpp implement.

#pragma once

#include <string>

#include "rolecall/syntax/hcl.h"

namespace rolecall::hcl {

/// A recursive-descent parser that reads the text directly, without a separate lexer.
class Reader {
 public:
  explicit Reader(const Source& source)
      : source_(source), text_(source.text()), at_(source.start()) {}

  Block file();
  Expression whole_template();
  Expression whole_expression();

 private:
  using Kind = Expression::Kind;

  /// Adds to the nesting depth during its lifetime. Throws `LimitError` if that gets too deep.
  class Level {
   public:
    explicit Level(Reader& reader, size_t cost = 1);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { reader_.depth_ = before_; }
    void deepen(size_t cost);

   private:
    Reader& reader_;
    size_t before_;
  };

  /// How a template ends: at a quote, at a heredoc's marker, or at the end of the text.
  struct Delimiter {
    bool quoted = false;
    std::string_view marker;
  };

  // hcl.cpp: tokens and structure.
  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool sees(std::string_view token) const { return text_.substr(at_).starts_with(token); }
  bool take(std::string_view token);
  bool take_word(std::string_view word);
  void expect(std::string_view token, std::string_view purpose);
  [[noreturn]] void fail(const std::string& cause) const;
  /// Skips spaces and comments. Skips line ends too if `lines` is set, or inside brackets.
  void skip(bool lines = false);
  std::string_view identifier();
  std::string_view required_name(std::string_view purpose);
  Span since(size_t begin) const { return source_.span(begin, end_of_token_); }
  void advance(size_t count) { end_of_token_ = at_ += count; }
  void body(Block& block, bool top);
  void item(Block& parent);

  // hcl_expression.cpp
  Expression expression();
  /// An expression between brackets, where line ends are ignored.
  Expression enclosed();
  Expression binary(int lowest);
  Expression unary();
  Expression primary();
  Expression postfix(Expression base, size_t begin, bool attributes_only);
  Expression member(Expression base, size_t begin);
  Expression number();
  Expression named();
  Expression tuple();
  Expression object();
  Expression loop(size_t begin, bool of_object);
  void loop_header(Expression& loop);

  // hcl_template.cpp
  Expression quoted();
  Expression heredoc();
  /// Parses up to the template's end, or to an `else`, `endif` or `endfor` directive.
  Expression template_parts(Delimiter delimiter);
  bool at_template_end(Delimiter delimiter) const;
  Expression text_run(Delimiter delimiter);
  void escape(std::string& text);
  Expression interpolation();
  Expression directive(Delimiter delimiter);
  bool take_directive(std::string_view word);
  /// Reads the closing brace of a sequence, which is HCL's term for `${...}` or `%{...}`.
  void close_sequence();

  const Source& source_;
  std::string_view text_;
  size_t at_;
  size_t end_of_token_ = 0;
  size_t depth_ = 0;
  bool in_brackets_ = false;
  bool strip_next_ = false;  // the last sequence ended in "~}"
};

}  // namespace rolecall::hcl
