#include "hcl_layout.h"

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// A line in the three cells that are lined up with those of its neighbours.
struct Line {
  std::string lead;
  std::string assignment;    // from the equals sign, if the value ends on this line
  std::string_view comment;  // that follows code
  std::string_view end;      // CR, or nothing
};

/// Tells code from strings, heredocs and comments, a line at a time.
class LineScanner {
 public:
  Line scan(std::string_view text) {
    const std::string_view end = text.ends_with('\r') ? "\r" : "";
    text.remove_suffix(end.size());
    if (!heredoc_marker_.empty()) {
      if (trim(text) == heredoc_marker_) heredoc_marker_ = {};
      return {.lead = std::string(text), .end = end};
    }
    equals_ = comment_ = text.size();
    for (size_t at = 0; at < text.size();) at = step(text, at);
    if (trim(text.substr(0, comment_)).empty()) comment_ = text.size();
    if (depth_ != 0) equals_ = text.size();
    const auto cell = [&](size_t begin, size_t stop) {
      const std::string_view part = text.substr(begin, stop - begin);
      return std::string(stop == text.size() ? part
                                             : part.substr(0, part.find_last_not_of(" \t") + 1));
    };
    const size_t split_at = std::min(equals_, comment_);
    return {cell(0, split_at), cell(split_at, comment_), text.substr(comment_), end};
  }

  std::vector<std::string_view> comments;

 private:
  /// Passes the token at `at`, and returns where the next one starts.
  size_t step(std::string_view text, size_t at) {
    const std::string_view rest = text.substr(at);
    if (in_block_comment_) {
      in_block_comment_ = !has(rest, "*/");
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
    if (rest.size() > 1 && has("== != <= >= =>", rest.substr(0, 2)) && !has(rest.substr(0, 2), " "))
      return at + 2;
    if (rest[0] == '=' && equals_ == text.size()) {
      equals_ = at;
      depth_ = 0;
    }
    if (has("\"([{", rest.substr(0, 1))) nesting_ += rest[0];
    if (has(")]}", rest.substr(0, 1)) && !nesting_.empty()) nesting_.pop_back();
    depth_ += static_cast<int>(has("([{", rest.substr(0, 1))) -
              static_cast<int>(has(")]}", rest.substr(0, 1)));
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
  size_t equals_ = 0;   // in the line in hand; its size if it has none
  size_t comment_ = 0;  // likewise
  int depth_ = 0;       // brackets opened since the equals sign
};

size_t width_in_columns(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, std::not_fn(is_continuation)));
}

/// Moves one cell of each line into its lead, in one column for each run of lines that have it.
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

}  // namespace

bool is_hcl_path(std::string_view path) {
  return iends_with(path, ".tf") || iends_with(path, ".tofu") || iends_with(path, ".hcl");
}

std::string with_columns_aligned(std::string_view text, size_t column) {
  const std::string padded = std::string(column, '_').append(text);
  LineScanner scanner;
  std::vector<Line> lines;
  for (const std::string_view line : split(padded, '\n')) lines.push_back(scanner.scan(line));
  align(lines, &Line::assignment);
  align(lines, &Line::comment);
  std::string result;
  for (const Line& line : lines) result.append(line.lead).append(line.end).append("\n");
  return result.substr(column, result.size() - column - 1);
}

std::vector<std::string_view> hcl_comments(std::string_view text) {
  LineScanner scanner;
  for (const std::string_view line : split(text, '\n')) scanner.scan(line);
  return std::move(scanner.comments);
}

}  // namespace rolecall
