// Formats each command's results. Text from a user's file is escaped, so that it cannot act as a CI
// workflow command, markup or a terminal escape sequence.

#pragma once

#include <string>

#include "rolecall/commands/check.h"
#include "rolecall/commands/diff.h"
#include "rolecall/commands/fixing.h"
#include "rolecall/commands/simulate.h"
#include "rolecall/commands/why.h"
#include "rolecall/graph/graph.h"

namespace rolecall {

std::string text_report(const Outcome& outcome, bool colour);
std::string json_report(const Outcome& outcome);
std::string github_report(const Outcome& outcome, const FileSystem& files);
std::string markdown_report(const Outcome& outcome);

struct SarifReport {
  std::string text;
  std::string remark;  // how many findings were left out to fit GitHub's limits; else empty
};
SarifReport sarif_report(const Outcome& outcome, const FileSystem& files);

std::string text_report(const std::vector<RollTable>& tables, bool colour);
std::string json_report(const std::vector<RollTable>& tables);
std::string text_report(const Trace& trace);
std::string json_report(const Trace& trace);
std::string json_line(const BatchAnswer& answer);

std::string text_report(const DenialExplanations& explanations, bool colour);
std::string json_report(const DenialExplanations& explanations);

std::string text_report(const Difference& difference, bool colour);
std::string json_report(const Difference& difference);
std::string markdown_report(const Difference& difference);

/// A unified diff of the fixes. For a terminal it is escaped; otherwise it keeps the file's exact
/// bytes, so that it applies. Empty if it would show a secret, or if a changed line also holds
/// values from outside the policy.
std::string patch_report(const FixedFile& file, bool for_terminal);

std::string dot_report(const std::vector<AccessGraph>& graphs);
std::string mermaid_report(const std::vector<AccessGraph>& graphs);
std::string json_report(const std::vector<AccessGraph>& graphs);

std::string rule_list();
std::string rule_page(const Rule& rule);

/// Escapes `text` into one line that is safe to show in a terminal or a CI log.
std::string printable(std::string_view text);
/// The same for several lines.
std::string printable_lines(std::string_view text);

}  // namespace rolecall
