// `rolecall check`: discovers the units, runs the rules on each, removes duplicate findings, and
// applies the suppressions.

#include "rolecall/commands/check.h"

#include "check_unit.h"
#include "rolecall/text/strings.h"
#include "thin.h"

namespace rolecall {

size_t Outcome::count(Severity severity) const {
  return static_cast<size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

Outcome check(const CheckOptions& options, const FileSystem& files) {
  Project project(options.project, files);
  Discovery found = discover(project, files, project.inputs(), Grouping::ByFolder);
  const bool has_baseline = project.has_baseline() || !options.baseline.empty() ||
                            options.records_findings() || options.old_findings;
  std::vector<UnitResult> results(found.units.size());
  Loader(project, files).load_each(found, [&](size_t index, const Unit& unit) {
    results[index] = check_unit(unit, found.units[index], options, has_baseline);
  });

  Outcome outcome{.findings = thin_findings(found.units, results),
                  .skipped = std::move(found.skipped),
                  .errors = std::move(found.errors)};
  CheckedFiles checked_files;
  for (size_t index = 0; index < results.size(); ++index) {
    UnitResult& result = results[index];
    append(outcome.skipped, std::move(result.skipped));
    append(outcome.roll_tables, std::move(result.roll_tables));
    outcome.roles += result.roles;
    outcome.undecided += result.undecided;
    // `merge` leaves behind the files that an earlier unit also read.
    checked_files.merge(result.checked_files);
    for (const auto& [path, file] : result.checked_files)
      checked_files[path].is_own = checked_files[path].is_own || file.is_own;
    if (found.units[index].is_repeat) continue;
    append(outcome.errors, std::move(result.errors));
    outcome.files += result.files;
    outcome.policies += result.policies;
  }
  for (const auto& [path, file] : checked_files) {
    if (!has_policy_extension(path.name())) outcome.read_files.push_back(files.target(path));
  }
  apply_suppressions(outcome, checked_files, project, files, options);
  return outcome;
}

}  // namespace rolecall
