// Findings as GitHub Actions annotations: workflow commands such as `::error file=...::message`.

#include "rolecall/fs/repository.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "terminal.h"

namespace rolecall {
namespace {

std::string command_data(std::string_view text) { return replace_all(printable(text), "%", "%25"); }

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string github_report(const Outcome& outcome, const FileSystem& files) {
  std::string out;
  // GitHub shows only the first few annotations, so the most severe come first.
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (const Finding& finding : outcome.findings) {
      if (finding.severity != severity) continue;
      const Location& where = finding.primary.where;
      out += format_text("::{} file={},line={},endLine={}",
                         severity == Severity::Note ? "notice" : name_of(severity),
                         command_property(path_from_root(files, where.path)), where.begin.line,
                         where.end.line);
      if (where.begin.line == where.end.line)
        out +=
            format_text(",col={},endColumn={}", where.begin.utf16_column, where.end.utf16_column);
      out += format_text(",title={}::{}", finding.rule->id, command_data(finding.message));
      for (const auto& [kind, text] : remarks_of(finding))
        out += format_text("%0A{}: {}", kind, command_data(text));
      out += '\n';
    }
  }
  for (const Skipped& file : outcome.skipped)
    out += printable(format_text("skipped {}: {}", file.path.shown(), file.reason)) + "\n";
  return out + summary_of(outcome) + "\n";
}

}  // namespace rolecall
