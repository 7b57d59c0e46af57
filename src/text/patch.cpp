// A greedy line diff: after each difference, it skips to the nearest place where the two texts
// agree again. The result is not always the shortest diff.

#include "rolecall/text/patch.h"

#include <algorithm>
#include <span>
#include <vector>

#include "rolecall/text/format.h"

namespace rolecall {
namespace {

using Lines = std::vector<std::string_view>;

struct PatchLine {
  char mark;
  std::string_view text;
};

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

/// The fewest lines to drop from each side so that the two agree again.
std::pair<size_t, size_t> next_agreement(std::span<const std::string_view> a,
                                         std::span<const std::string_view> b) {
  constexpr size_t kFarthest = 2000;
  for (size_t skipped = 1; skipped < std::min(a.size() + b.size(), kFarthest); ++skipped) {
    for (size_t i = 0; i <= skipped; ++i) {
      const size_t j = skipped - i;
      if (i >= a.size() || j >= b.size()) continue;
      // Require two equal lines where possible, since a single one is often just a bracket.
      const size_t run = std::min({size_t{2}, a.size() - i, b.size() - j});
      if (std::ranges::equal(a.subspan(i, run), b.subspan(j, run))) return {i, j};
    }
  }
  return {a.size(), b.size()};
}

std::vector<PatchLine> align(const Lines& a, const Lines& b) {
  std::vector<PatchLine> lines;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    if (i < a.size() && j < b.size() && a[i] == b[j]) {
      lines.push_back({' ', a[i++]});
      ++j;
      continue;
    }
    const auto [removed, added] = next_agreement(std::span(a).subspan(i), std::span(b).subspan(j));
    for (const size_t end = i + removed; i < end; ++i) lines.push_back({'-', a[i]});
    for (const size_t end = j + added; j < end; ++j) lines.push_back({'+', b[j]});
  }
  return lines;
}

}  // namespace

std::string unified_hunks(std::string_view before, std::string_view after, size_t context) {
  const std::vector<PatchLine> lines = align(lines_of(before), lines_of(after));
  std::vector<bool> shown(lines.size() + 1);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].mark == ' ') continue;
    for (size_t near = i - std::min(i, context); near < std::min(i + context + 1, lines.size());
         ++near)
      shown[near] = true;
  }

  std::string patch;
  std::string hunk;
  std::pair<size_t, size_t> passed;  // lines of each side before the hunk
  std::pair<size_t, size_t> inside;
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto [mark, text] = lines[i];
    auto& [old_lines, new_lines] = shown[i] ? inside : passed;
    old_lines += static_cast<size_t>(mark != '+');
    new_lines += static_cast<size_t>(mark != '-');
    if (!shown[i]) continue;
    hunk.append(1, mark).append(text).append(
        text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    if (shown[i + 1]) continue;
    const auto start = [](size_t above, size_t count) {
      return above + std::min<size_t>(count, 1);
    };
    patch += format_text("@@ -{},{} +{},{} @@\n", start(passed.first, inside.first), inside.first,
                         start(passed.second, inside.second), inside.second) +
             hunk;
    passed = {passed.first + inside.first, passed.second + inside.second};
    inside = {};
    hunk.clear();
  }
  return patch;
}

}  // namespace rolecall
