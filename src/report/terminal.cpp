// Escapes untrusted text for terminals and CI logs, measures its width, and words the remarks and
// the summary line that several formats print.

#include "terminal.h"

#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/patch.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Decodes one multi-byte UTF-8 character. Returns nothing if `unit` is anything else.
std::optional<char32_t> code_point(std::string_view unit) {
  const auto lead = static_cast<unsigned char>(unit[0]);
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (lead < 0xC2 || lead > 0xF4 || size != unit.size()) return std::nullopt;
  char32_t point = lead & (0x7FU >> size);
  for (const char c : unit.substr(1))
    point = (point << 6) | (static_cast<unsigned char>(c) & 0x3FU);
  return point;
}

/// Whether it is a control character, or one that hides or reorders text (zero-width or bidi).
bool is_invisible(char32_t point) {
  return point < 0xA0 || (point >= 0x200B && point <= 0x200F) ||
         (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069) ||
         point == 0xFEFF;
}

bool is_wide(char32_t point) {
  return (point >= 0x2E80 && point <= 0xD7A3) || (point >= 0xFF01 && point <= 0xFF60) ||
         point >= 0x1F300;
}

}  // namespace

std::string printable(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '#'; };
  if (std::ranges::all_of(text, plain) && !trim(text).starts_with("::")) return std::string(text);
  std::string shown;
  for (size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    const auto byte = static_cast<unsigned char>(text[0]);
    size = byte < 0x80 ? 1 : unit_size(text);
    const auto point = code_point(text.substr(0, size));
    // GitHub's runner obeys "::" at the start of a line, and "##[" anywhere.
    const bool command =
        (byte == '[' && shown.ends_with("##")) || (text.starts_with("::") && trim(shown).empty());
    if (byte == '\t') {
      shown += "    ";
    } else if (point && is_invisible(*point)) {
      shown += format_text("\\u{:04x}", static_cast<uint32_t>(*point));
    } else if (point || (byte >= ' ' && byte <= '~' && !command)) {
      shown += text.substr(0, size);
    } else {
      shown += format_text("\\x{:02x}", byte);
      size = 1;
    }
  }
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n'))
    lines.push_back(printable(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0))));
  return joined(lines, "\n");
}

size_t width_of(std::string_view text) {
  size_t width = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (static_cast<unsigned char>(text[i]) < 0x80) {
      ++width;
    } else if (!is_continuation(text[i])) {
      width += is_wide(code_point(text.substr(i, unit_size(text.substr(i)))).value_or(0)) ? 2 : 1;
    }
  }
  return width;
}

std::vector<std::string> aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], width_of(printable(row[i])));
  }
  std::vector<std::string> lines;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      line.append(cell).append(widths[i] + 2 - width_of(cell), ' ');
    }
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return lines;
}

std::string painted(std::string_view text, std::string_view style, bool colour) {
  return colour ? format_text("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

std::vector<std::pair<std::string_view, std::string_view>> remarks_of(const Finding& finding) {
  constexpr size_t kMostEffects = 6;
  std::vector<std::pair<std::string_view, std::string_view>> remarks;
  remarks.reserve(finding.assumptions.size() + kMostEffects + 1);
  for (const std::string& assumption : finding.assumptions)
    remarks.emplace_back("assumed", assumption);
  for (size_t i = 0; i < finding.effects.size() && i < kMostEffects; ++i)
    remarks.emplace_back("effect", finding.effects[i]);
  if (!finding.help.empty()) remarks.emplace_back("help", finding.help);
  return remarks;
}

std::string changed_lines(const Fix& fix) {
  std::string lines;
  const std::string hunks = unified_hunks(fix.replaced, fix.edit.text, SIZE_MAX / 2);
  for (const std::string_view line : split(hunks, '\n')) {
    if (!line.empty() && line[0] != '@' && line[0] != '\\') lines.append(line).append("\n");
  }
  return lines;
}

std::string summary_of(const Outcome& outcome) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    if (const size_t count = outcome.count(severity))
      counts.push_back(pluralise(count, name_of(severity)));
  }
  std::string line = counts.empty() ? "No findings" : join_words(counts);
  if (outcome.policies > 0) {
    line += " in " + pluralise(outcome.policies, "policy", "policies");
  } else if (counts.empty()) {
    line = "No policy found in " + pluralise(outcome.files, "file");
  }
  if (outcome.ignored > 0) line += format_text("; {} ignored", outcome.ignored);
  if (outcome.baselined > 0) line += format_text("; {} in the baseline", outcome.baselined);
  if (outcome.not_new > 0) line += format_text("; {} not new", outcome.not_new);
  if (outcome.undecided > 0) line += "; " + pluralise(outcome.undecided, "check") + " undecided";
  if (const size_t unread = outcome.skipped.size() + outcome.errors.size())
    line += "; " + pluralise(unread, "file") + " not read";
  return line + ".";
}

}  // namespace rolecall
