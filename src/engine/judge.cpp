#include "judge.h"

#include "rolecall/checks/checks.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

bool concerns(const Job& job, const Estate& estate, const Finding& finding) {
  if (estate.declared && !job.on_behalf) return true;
  const auto here = [&](const Label& label) {
    const std::string& path = label.where.path.shown();
    // What is wrong in a managed policy is shown where the configuration attaches it.
    const bool attached = job.role != nullptr && !job.role->managed.empty() &&
                          path == job.role->managed[0].span.source->path().shown();
    return job.on_behalf ? contains(job.named_files, path) : attached || path == job.input.path;
  };
  return here(finding.primary) || std::ranges::any_of(finding.related, here);
}

/// A called module is fixed when it is checked itself, as other callers may give it other values.
bool may_fix(const Job& job, const std::string& path) {
  if (!job.is_module) return path == job.input.path;
  if (job.input.named) return contains(job.named_files, path);
  return is_terraform_code(path) ? folder_of(path) == folder_of(job.input.path)
                                 : path.starts_with(folder_of(job.input.path));
}

void note_files(const Estate& estate, Job& job) {
  for (const SourcePtr& source : estate.sources) {
    const std::string& path = source->path().shown();
    JudgedFile& file = job.judged[path];
    file.is_own = job.is_module ? !job.on_behalf && folder_of(path) == folder_of(job.input.path) &&
                                      is_terraform_code(path)
                                : path == job.input.path;
    const auto holds = [&](const auto& document) {
      const Policy& policy = document->policy;
      return policy.node->span.source->path().shown() == path ||
             std::ranges::any_of(policy.statements, [&](const Statement& statement) {
               return statement.node->span.source->path().shown() == path;
             });
    };
    if (job.is_module && !is_terraform_code(path) &&
        (std::ranges::any_of(estate.documents, holds) ||
         std::ranges::any_of(estate.faults, [&](const Flaw& flaw) {
           return flaw.span.source->path().shown() == path;
         }))) {
      job.loaded.push_back(path);
      file.is_own = !job.on_behalf || contains(job.named_files, path);
    }
    if (job.is_module) job.outcome.files += file.is_own ? 1 : 0;
    try {
      file.ignores = inline_ignores(*source);
    } catch (const Error& error) {
      if (file.is_own) job.outcome.errors.emplace_back(error.what());
    }
  }
}

void count(const Unit& unit, const Analysis& analysis, Job& job, bool with_rolls) {
  Outcome& outcome = job.outcome;
  const Estate& estate = unit.estate();
  for (const auto& document : estate.documents) {
    const bool wanted =
        !job.on_behalf ||
        contains(job.named_files, document->policy.node->span.source->path().shown());
    outcome.policies += !document->evidence && wanted ? 1 : 0;
  }
  if (job.on_behalf) return;
  for (const Role& role : estate.roles) outcome.roles += unit.leads(role) ? 1 : 0;
  for (const Roll& roll : analysis.rolls) {
    if (!unit.leads(*roll.role)) continue;
    if (with_rolls && !roll.is_blind()) outcome.rolls.push_back(tabulate(roll));
    for (const Answer& answer : roll.answers)
      outcome.undecided += answer.decision.verdict == Verdict::Unknown ? 1 : 0;
  }
}

}  // namespace

void judge(const Unit& unit, Job& job, const CheckOptions& options, const UnitVisitor* visit) {
  Outcome& outcome = job.outcome;
  const Estate& estate = unit.estate();
  const Imported& imported = unit.imported();
  // A hook names every staged file, so nobody meant this one to be a plan.
  if (imported.is_wrong_output && job.input.named && !options.force_exclude)
    throw Error(say("cannot check {}: {}", job.input.path, imported.skipped));
  if (!imported.skipped.empty()) outcome.skipped.push_back({job.input.path, imported.skipped});
  if (imported.fault) {
    Finding& finding = outcome.findings.emplace_back(syntax_finding(*imported.fault));
    if (imported.is_ours_by_name)
      finding.at(Severity::Warning).assume("it should hold a policy, as its name suggests");
  }
  outcome.files = imported.skipped.empty() && !job.is_module ? 1 : 0;
  if (!estate.declared && estate.documents.empty() && estate.mappings.empty() && !imported.fault)
    return;
  job.declares = estate.declared && !job.on_behalf;
  note_files(estate, job);

  Analysis analysis = analyse(estate, job.surroundings->options());
  analysis.with_fixes = options.with_fixes;
  analysis.with_grants = job.has_baseline;
  analysis.limits = job.surroundings->limits();
  if (visit != nullptr) {
    for (const Flaw& flaw : estate.faults) {
      if (flaw.rule == "syntax-error" && job.input.named) throw error_at(flaw.span, flaw.message);
    }
    (*visit)(analysis, job.surroundings->options());
    return;
  }
  CheckResults results = run_checks(analysis);
  if (!job.on_behalf) outcome.undecided += results.undecided;
  for (Finding& finding : results.findings) {
    if (!concerns(job, estate, finding)) continue;
    std::erase_if(finding.fixes,
                  [&](const Fix& fix) { return !may_fix(job, fix.where.path.shown()); });
    outcome.findings.push_back(std::move(finding));
  }
  count(unit, analysis, job, options.with_rolls);
}

}  // namespace rolecall
