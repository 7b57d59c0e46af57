// Text helpers that the report formats share: alignment, colour, and the parts of a finding.

#pragma once

#include <string>
#include <vector>

#include "rolecall/commands/check.h"

namespace rolecall {

/// The number of terminal columns that `text`, a result of `printable`, takes up.
size_t width_of(std::string_view text);

/// Lines of cells, padded so that the columns line up.
std::vector<std::string> aligned(const std::vector<std::vector<std::string>>& rows);

/// Wraps `text` in the ANSI codes for `style`, one of the constants below, if `colour` is set.
std::string painted(std::string_view text, std::string_view style, bool colour);

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";
constexpr std::string_view kCyan = "1;36";

/// The lines that follow a finding's message, as pairs of a label ("assumed", "effect" or "help")
/// and its text.
std::vector<std::pair<std::string_view, std::string_view>> remarks_of(const Finding& finding);

/// Escapes `text` so that Markdown shows it as it is, on one line.
std::string as_markdown_text(std::string_view text);

/// The lines that a fix removes and adds, marked as in a patch.
std::string changed_lines(const Fix& fix);

/// A report's last line, such as "1 error and 2 notes in 3 policies", with counts of what was
/// ignored, in the baseline, undecided or not read.
std::string summary_of(const Outcome& outcome);

}  // namespace rolecall
