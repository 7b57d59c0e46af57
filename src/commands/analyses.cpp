// Runs on one thread, so `why` and `graph` need no locks. A syntax error stops the command here,
// where `check` would report it as a finding.

#include "analyses.h"

#include "check/check_unit.h"
#include "rolecall/text/format.h"

namespace rolecall {

void for_each_analysis(ProjectOptions options, const FileSystem& files,
                       const AnalysisVisitor& visit) {
  options.jobs = 1;
  Project project(std::move(options), files);
  Discovery found = discover(project, files, project.inputs(), Grouping::ByFolder);
  Outcome unparsed;
  Loader(project, files).load_each(found, [&](size_t index, const Unit& unit) {
    if (unit.is_empty()) return;
    const UnitSpec& spec = found.units[index];
    if (auto finding = parse_finding(unit.imported))
      unparsed.findings.push_back(std::move(*finding));
    for (const Diagnostic& diagnostic : unit.model.diagnostics) {
      if (diagnostic.rule == "syntax-error" && spec.named)
        throw error_at(diagnostic.span, diagnostic.message);
    }
    Analysis analysis = analyse(unit.model, spec.settings->options());
    analysis.limits = spec.settings->limits();
    visit(analysis, spec.settings->options());
  });
  if (!found.errors.empty()) throw Error(found.errors[0]);
  // Apply the configuration's ignores, so that an ignored syntax error does not stop the command.
  CheckedFiles no_files;
  apply_suppressions(unparsed, no_files, project, files, {});
  for (const Finding& finding : unparsed.findings) {
    const Location& where = finding.primary.where;
    throw Error(format_text("{}:{}:{}: {}", where.path.shown(), where.begin.line,
                            where.begin.column, finding.message));
  }
}

}  // namespace rolecall
