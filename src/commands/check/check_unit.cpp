// Runs the rules on one unit, and counts what they looked at.

#include "check_unit.h"

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Whether this unit is responsible for checking the file. Its other files were read only as
/// evidence, or as part of a module that it calls.
bool is_own_file(const Path& path, const Unit& unit, const UnitSpec& spec) {
  if (!spec.is_module) return path == spec.path;
  if (contains(unit.policy_files, path)) return !spec.on_behalf || contains(spec.files, path);
  return !spec.on_behalf && path.folder_key() == spec.path.folder_key() &&
         is_terraform_code(path.name());
}

void add_files(const Unit& unit, const UnitSpec& spec, UnitResult& result) {
  for (const SourcePtr& source : unit.model.sources) {
    CheckedFile& file = result.checked_files[source->path()];
    file.is_own = is_own_file(source->path(), unit, spec);
    if (spec.is_module && file.is_own) ++result.files;
    try {
      file.ignores = inline_ignores(*source);
    } catch (const Error& error) {
      if (file.is_own) result.errors.emplace_back(error.what());
    }
  }
}

void add_roles(const Unit& unit, const Analysis& analysis, bool with_roll_tables,
               UnitResult& result) {
  for (const Role& role : unit.model.roles) result.roles += unit.is_primary_file_of(role) ? 1 : 0;
  for (const Simulation& simulation : analysis.simulations) {
    if (!unit.is_primary_file_of(*simulation.role)) continue;
    if (with_roll_tables && !simulation.grants_are_hidden())
      result.roll_tables.push_back(tabulate(simulation));
    for (const CallResult& call_result : simulation.results)
      result.undecided += call_result.decision.verdict == Verdict::Unknown ? 1 : 0;
  }
}

}  // namespace

std::optional<Finding> parse_finding(const Imported& imported) {
  if (!imported.fault) return std::nullopt;
  Finding finding = syntax_finding(*imported.fault);
  if (imported.is_policy_by_name_only)
    finding.at(Severity::Warning).assume("it should hold a policy, as its name suggests");
  return finding;
}

UnitResult check_unit(const Unit& unit, const UnitSpec& spec, const CheckOptions& options,
                      bool has_baseline) {
  UnitResult result{.declared = unit.model.declared};
  result.files = unit.imported.skipped.empty() && !spec.is_module ? 1 : 0;
  if (unit.is_empty()) return result;
  add_files(unit, spec, result);

  Analysis analysis = analyse(unit.model, spec.settings->options());
  analysis.with_fixes = options.with_fixes;
  analysis.with_grants = has_baseline;
  analysis.limits = spec.settings->limits();
  CheckResults checked = run_checks(analysis);
  result.findings = std::move(checked.findings);
  if (auto finding = parse_finding(unit.imported)) result.findings.push_back(std::move(*finding));

  for (const auto& document : unit.model.documents) {
    const bool wanted =
        !spec.on_behalf || contains(spec.files, document->policy.node->span.source->path());
    result.policies += !document->evidence && wanted ? 1 : 0;
  }
  if (spec.on_behalf) return result;
  for (const Gap& gap : unit.model.gaps.all()) {
    if (gap.kind != Gap::Kind::SecretPolicy || !gap.span) continue;
    Skipped skipped{gap.span.source->path(),
                    format_text("a policy of {} is marked as sensitive", display(gap.what))};
    if (!std::ranges::contains(result.skipped, skipped.reason, &Skipped::reason))
      result.skipped.push_back(std::move(skipped));
  }
  result.undecided = checked.undecided;
  add_roles(unit, analysis, options.with_roll_tables, result);
  return result;
}

}  // namespace rolecall
