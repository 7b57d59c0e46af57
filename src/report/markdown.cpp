// A Markdown summary for a pull request or a GitHub Actions step: findings, suggested changes and
// the roll call.

#include <set>

#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "terminal.h"

namespace rolecall {
namespace {

/// GitHub drops a step summary over 1 MiB.
constexpr size_t kLargestSummary = 900'000;

class Summary {
 public:
  void add(const std::string& text) {
    cut_ = cut_ || out_.size() + text.size() > kLargestSummary;
    if (!cut_) out_ += text;
  }

  void findings(const Outcome& outcome) {
    if (!outcome.findings.empty())
      add("\n| Severity | Where | Rule | Finding |\n|---|---|---|---|\n");
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
      for (const Finding& finding : outcome.findings) {
        if (finding.severity != severity) continue;
        std::string text = as_markdown_text(finding.message);
        for (const auto& [kind, remark] : remarks_of(finding))
          text += format_text("<br>*{}:* {}", kind, as_markdown_text(remark));
        add(format_text("| {} | {}:{} | {} | {} |\n", name_of(severity),
                        as_markdown_text(finding.primary.where.path.shown()),
                        finding.primary.where.begin.line, finding.rule->id, text));
      }
    }
  }

  void fix(const Fix& fix) {
    if (!fix.may_be_shown() || !shown_.emplace(fix.where.path.shown(), fix.edit.text).second)
      return;
    if (shown_.size() == 1) add("\n### Suggested changes\n");
    const std::string lines = printable_lines(changed_lines(fix));
    std::string fence = "```";
    while (lines.contains(fence)) fence += '`';
    add(format_text("\nIn {0}, {1} ({2}):\n\n{3}diff\n{4}{3}\n",
                    as_markdown_text(fix.where.path.shown()), as_markdown_text(fix.title),
                    fix.safe ? "`rolecall check --fix` does this" : "this needs a decision", fence,
                    lines));
  }

  void roll(const RollTable& table) {
    std::string text = format_text(
        "\n### Roll call for {} ({})\n\n| Call | Verdict | Resource | Decided at "
        "|\n|---|---|---|---|\n",
        as_markdown_text(table.title), as_markdown_text(table.path));
    for (const RollTable::Row& row : table.rows) {
      const std::string_view stress = row.wrong ? "**" : "";
      text += format_text("| {} | {}{}{}{}{} | {} | {} |\n", as_markdown_text(row.action), stress,
                          name_of(row.verdict), stress, row.remark.empty() ? "" : ": ",
                          as_markdown_text(row.remark), as_markdown_text(row.resource),
                          as_markdown_text(row.place));
    }
    add(text +
        (table.assumptions.empty()
             ? ""
             : format_text("\nAssumed: {}.\n", as_markdown_text(joined(table.assumptions, "; ")))));
  }

  std::string finish() && {
    return out_ + (cut_ ? "\nThe rest is left out, as a summary may take 1 MiB at most.\n" : "");
  }

 private:
  std::string out_;
  bool cut_ = false;
  std::set<std::pair<std::string, std::string>> shown_;
};

}  // namespace

std::string as_markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    // GitHub would turn bare URLs into links, and @names into mentions.
    const bool links =
        (c == '/' && escaped.ends_with(':')) || (c == '.' && iends_with(escaped, "www"));
    if (c == '<' || c == '>' || c == '&' || c == '@' || links) {
      escaped += format_text("&#{};", int{c});
    } else {
      escaped.append(std::string_view("\\`*_[]|~#!$").contains(c) ? "\\" : "").append(1, c);
    }
  }
  return escaped;
}

std::string markdown_report(const Outcome& outcome) {
  Summary summary;
  summary.add("## rolecall\n\n" + summary_of(outcome) + "\n");
  for (const std::string& error : outcome.errors)
    summary.add(format_text("\n**Failed:** {}\n", as_markdown_text(error)));
  summary.findings(outcome);
  for (const Finding& finding : outcome.findings) {
    for (const Fix& fix : finding.fixes) summary.fix(fix);
  }
  for (const RollTable& table : outcome.roll_tables) summary.roll(table);
  if (!outcome.skipped.empty()) summary.add("\n### Not read\n\n| File | Why |\n|---|---|\n");
  for (const Skipped& file : outcome.skipped)
    summary.add(format_text("| {} | {} |\n", as_markdown_text(file.path.shown()),
                            as_markdown_text(file.reason)));
  return std::move(summary).finish();
}

}  // namespace rolecall
