// Splits each HCL line into cells, then indents the lines and aligns the cells. It scans the text
// without parsing it, so it works on fragments too.

#include "hcl_layout.h"

#include <functional>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// A line split into three cells (`lead`, `assignment` and `comment`), each of which is aligned
/// with the same cell of neighbouring lines.
struct Line {
  std::string lead;
  std::string assignment;    // from the equals sign, if the value ends on this line
  std::string_view comment;  // a comment that follows code
  std::string rest;          // its line end, and the heredoc or block comment that it opens
  int opens = 0;             // brackets opened minus brackets closed
};

/// Splits text into `Line`s, telling code apart from strings, heredocs and comments.
class LineScanner {
 public:
  explicit LineScanner(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      if (!lines.empty()) lines.back().rest += '\n';
      const bool is_text = !heredoc_marker_.empty() || in_block_comment_;
      if (!heredoc_marker_.empty() && trim(line) == heredoc_marker_) heredoc_marker_ = {};
      in_block_comment_ = in_block_comment_ && !line.contains("*/");
      if (is_text) {
        lines.back().rest += line;
      } else {
        lines.push_back(scan(line));
      }
    }
  }

  std::vector<Line> lines;
  std::vector<std::string_view> comments;

 private:
  Line scan(std::string_view text) {
    const std::string_view end = text.ends_with('\r') ? "\r" : "";
    text.remove_suffix(end.size());
    equals_ = comment_ = text.size();
    depth_ = 0;
    for (size_t at = 0; at < text.size();) at = step(text, at);
    if (trim(text.substr(0, comment_)).empty()) comment_ = text.size();
    if (depth_ != depth_at_equals_) equals_ = text.size();
    const auto cell = [&](size_t begin, size_t stop) {
      const std::string_view part = text.substr(begin, stop - begin);
      return std::string(stop == text.size() ? part
                                             : part.substr(0, part.find_last_not_of(" \t") + 1));
    };
    const size_t split_at = std::min(equals_, comment_);
    return {cell(0, split_at), cell(split_at, comment_), text.substr(comment_), std::string(end),
            depth_};
  }

  /// Consumes the token at `at`, and returns where the next one starts.
  size_t step(std::string_view text, size_t at) {
    const std::string_view rest = text.substr(at);
    if (in_block_comment_) {
      in_block_comment_ = !rest.contains("*/");
      return in_block_comment_ ? text.size() : at + rest.find("*/") + 2;
    }
    if (nesting_.ends_with('"')) return at + step_in_string(rest);
    if (rest.starts_with('#') || rest.starts_with("//")) {
      comments.push_back(trim(rest));
      comment_ = at;
      return text.size();
    }
    if (rest.starts_with("/*")) {
      comments.push_back(trim(before(rest, "*/")));
      in_block_comment_ = true;
      return at + 2;
    }
    if (rest.starts_with("<<")) {
      heredoc_marker_ = trim(rest.substr(rest.starts_with("<<-") ? 3 : 2));
      return text.size();
    }
    if (rest.size() > 1 && std::string_view("== != <= >= =>").contains(rest.substr(0, 2)) &&
        !rest.substr(0, 2).contains(' '))
      return at + 2;
    if (rest[0] == '=' && equals_ == text.size()) {
      equals_ = at;
      depth_at_equals_ = depth_;
    }
    if (std::string_view("\"([{").contains(rest.substr(0, 1))) nesting_ += rest[0];
    if (std::string_view(")]}").contains(rest.substr(0, 1)) && !nesting_.empty())
      nesting_.pop_back();
    depth_ += static_cast<int>(std::string_view("([{").contains(rest.substr(0, 1))) -
              static_cast<int>(std::string_view(")]}").contains(rest.substr(0, 1)));
    return at + 1;
  }

  size_t step_in_string(std::string_view rest) {
    if (rest.starts_with("$${") || rest.starts_with("%%{")) return 3;
    if (rest.starts_with("${") || rest.starts_with("%{")) {
      nesting_ += '{';
      ++depth_;
      return 2;
    }
    if (rest[0] == '"') nesting_.pop_back();
    return rest[0] == '\\' ? 2 : 1;
  }

  std::string nesting_;  // the brackets and quotes that are open
  std::string_view heredoc_marker_;
  bool in_block_comment_ = false;
  size_t equals_ = 0;   // its offset in the current line, or the line's size if there is none
  size_t comment_ = 0;  // likewise
  int depth_ = 0;       // brackets opened in that line
  int depth_at_equals_ = 0;
};

size_t width_in_columns(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, std::not_fn(is_continuation)));
}

/// Appends `cell` to each line's `lead`, padded so that it starts in the same column across
/// consecutive lines that have such a cell.
template <typename Cell>
void align(std::vector<Line>& lines, Cell Line::* cell) {
  const auto lacks_it = [&](const Line& line) { return (line.*cell).empty(); };
  for (auto first = lines.begin();
       (first = std::find_if_not(first, lines.end(), lacks_it)) != lines.end();) {
    const auto last = std::find_if(first, lines.end(), lacks_it);
    size_t column = 0;
    for (const Line& line : std::span(first, last))
      column = std::max(column, width_in_columns(line.lead));
    for (Line& line : std::span(first, last))
      line.lead.append(column + 1 - width_in_columns(line.lead), ' ').append(line.*cell);
    first = last;
  }
}

/// A line that opens brackets indents the next by one step, however many they are.
void indent(std::vector<Line>& lines) {
  std::vector<int> steps;  // the brackets that each step stands for
  for (Line& line : lines) {
    for (int closed = -line.opens; closed > 0 && !steps.empty(); --closed) {
      if (--steps.back() == 0) steps.pop_back();
    }
    line.lead.erase(0, line.lead.find_first_not_of(" \t"));
    if (!line.lead.empty()) line.lead.insert(0, 2 * steps.size(), ' ');
    if (line.opens > 0) steps.push_back(line.opens);
  }
}

std::string laid_out(std::string_view text, bool with_indents) {
  std::vector<Line> lines = LineScanner(text).lines;
  if (with_indents) indent(lines);
  align(lines, &Line::assignment);
  align(lines, &Line::comment);
  std::string result;
  for (const Line& line : lines) result.append(line.lead).append(line.rest);
  return result;
}

/// The top-level block around `span`, found by looking for a letter and a `}` at the left margin.
Span top_level_block(Span span) {
  const std::string_view text = span.source->text();
  size_t begin = span.begin;
  while (begin > span.source->start() && (text[begin - 1] != '\n' || !is_letter(text[begin])))
    --begin;
  const size_t close = text.find("\n}", std::max<size_t>(span.end, 2) - 2);
  return span.source->span(
      begin, close == std::string_view::npos ? close : std::max<size_t>(close + 2, span.end));
}

}  // namespace

bool is_hcl_path(std::string_view path) {
  return iends_with(path, ".tf") || iends_with(path, ".tofu") || iends_with(path, ".hcl");
}

Edit formatted(const Source& source, const Edit& edit) {
  const std::string_view text = source.text();
  const Span block = top_level_block(source.span(edit.begin, edit.end));
  const std::string_view head = text.substr(block.begin, edit.begin - block.begin);
  const std::string_view tail = text.substr(edit.end, block.end - edit.end);
  if (laid_out(block.text(), true) != block.text()) {
    // The block is not in `terraform fmt` style, so align only the new text and leave the rest.
    const std::string margin(source.position(edit.begin).column - 1, '_');
    return {edit.begin, edit.end, laid_out(margin + edit.text, false).substr(margin.size())};
  }
  std::string whole = laid_out(std::string(head).append(edit.text).append(tail), true);
  if (!whole.starts_with(head) || !whole.ends_with(tail))
    return {block.begin, block.end, std::move(whole)};
  return {edit.begin, edit.end,
          whole.substr(head.size(), whole.size() - head.size() - tail.size())};
}

std::vector<std::string_view> hcl_comments(std::string_view text) {
  return LineScanner(text).comments;
}

}  // namespace rolecall
