// `rolecall check`: discovers the units, runs the rules on each, thins their findings, and applies
// the suppressions.

#include "rolecall/commands/check.h"

#include "judge.h"
#include "rolecall/text/strings.h"
#include "thin.h"

namespace rolecall {

size_t Outcome::count(Severity severity) const {
  return static_cast<size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

Outcome check(const CheckOptions& options, const FileSystem& files) {
  Project project(options.project, files);
  Discovery found = discover(project, files, project.inputs(), Grouping::ByFolder);
  const bool has_baseline =
      project.has_baseline() || !options.baseline.empty() || !options.write_baseline.empty();
  std::vector<UnitResult> results(found.units.size());
  Loader(project, files).load_each(found, [&](size_t index, const Unit& unit) {
    results[index] = judge(unit, found.units[index], options, has_baseline);
  });

  Outcome outcome{.findings = thin_findings(found.units, results),
                  .skipped = std::move(found.skipped),
                  .errors = std::move(found.errors)};
  Judged judged;
  for (size_t index = 0; index < results.size(); ++index) {
    UnitResult& result = results[index];
    append(outcome.roll_tables, std::move(result.roll_tables));
    outcome.roles += result.roles;
    outcome.undecided += result.undecided;
    // What is left after the merge are the files that an earlier unit has too.
    judged.merge(result.judged);
    for (const auto& [path, file] : result.judged)
      judged[path].is_own = judged[path].is_own || file.is_own;
    if (found.units[index].is_repeat) continue;
    append(outcome.errors, std::move(result.errors));
    outcome.files += result.files;
    outcome.policies += result.policies;
  }
  for (const auto& [path, file] : judged) {
    if (!has_policy_extension(path.name())) outcome.read_files.push_back(files.target(path));
  }
  sift(outcome, judged, project, files, options);
  return outcome;
}

}  // namespace rolecall
