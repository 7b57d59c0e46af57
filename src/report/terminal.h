#pragma once

#include <string>
#include <vector>

#include "rolecall/commands/check.h"

namespace rolecall {

/// The columns that printable text takes.
size_t width_of(std::string_view text);

/// Lines of cells, padded so that the columns line up.
std::vector<std::string> aligned(const std::vector<std::vector<std::string>>& rows);

std::string painted(std::string_view text, std::string_view style, bool colour);

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";
constexpr std::string_view kCyan = "1;36";

/// What follows a finding's message: its assumptions, effects and help, each behind its kind.
std::vector<std::pair<std::string_view, std::string_view>> remarks_of(const Finding& finding);

/// The lines that a fix removes and adds, marked as in a patch.
std::string changed_lines(const Fix& fix);

/// "1 error and 2 notes in 3 policies", and what was left undone.
std::string summary_of(const Outcome& outcome);

}  // namespace rolecall
