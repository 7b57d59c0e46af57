// Files are checked one by one and then dropped, so memory does not grow with their number. The
// few that cannot be judged alone wait for a second pass, when their folder has been sketched.

#include "rolecall/engine/check.h"

#include <set>

#include "parallel.h"
#include "progress.h"
#include "rolecall/checks/checks.h"
#include "rolecall/syntax/file.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "sieve.h"
#include "unit.h"
#include "walk.h"

namespace rolecall {
namespace {

struct Job {
  Input input;
  const Surroundings* surroundings = nullptr;
  const RoleSection* role = nullptr;  // that the configuration puts the file in
  bool counts = true;                 // a file in several such roles has a job for each
  bool in_folder = true;
  bool waiting = false;
  SourcePtr held;  // while it waits, as a pipe cannot be read twice and a file may change
  std::vector<Sketch> sketches;
  Judged judged;
  Outcome outcome;
};

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item>& from) {
  std::ranges::move(from, std::back_inserter(to));
  from = {};
}

class Run {
 public:
  explicit Run(const CheckOptions& options, const UnitVisitor* visit = nullptr)
      : options_(options), visit_(visit), project_(options), progress_(options) {}

  Outcome run() {
    Outcome total;
    project_.surroundings_of(options_.paths[0]);  // a wrong flag is wrong even if no file is found
    for (Input& input : find_inputs(options_.paths, skip_, total.skipped))
      add_jobs(std::move(input));
    in_parallel(jobs_.size(), options_.jobs, [&](size_t i) { attempt(jobs_[i], nullptr); });

    std::vector<Job*> waiting;
    for (Job& job : jobs_) {
      if (job.waiting) waiting.push_back(&job);
    }
    const auto folders = sketch_folders(waiting);
    in_parallel(waiting.size(), options_.jobs, [&](size_t i) {
      attempt(*waiting[i], &folders.at(std::string(folder_of(waiting[i]->input.path))));
    });

    Judged judged;
    size_t findings = 0;
    for (const Job& job : jobs_) findings += job.outcome.findings.size();
    total.findings.reserve(findings);
    for (Job& job : jobs_) {
      add(total, job);
      judged.merge(job.judged);
      for (const auto& [path, file] : job.judged)
        judged[path].is_own = judged[path].is_own || file.is_own;
    }
    sort(total.findings);
    sift(total, judged, project_, options_);
    return total;
  }

 private:
  SourcePtr read(const std::string& path) const {
    const auto held = options_.overlay.find(path);
    return held == options_.overlay.end() ? read_source(path)
                                          : std::make_shared<Source>(path, held->second);
  }

  /// Null if the file's start shows it to be of no interest.
  SourcePtr read_candidate(const Input& input) const {
    if (!input.named && !has_policy_extension(input.path) &&
        !looks_like_json(read_start(input.path, 256)))
      return nullptr;
    return read(input.path);
  }

  void add_jobs(Input input) {
    const bool piped = input.path == "-";
    if (piped) input.path = stdin_path(options_);
    if (project_.is_given(input.path) ||
        (input.named && options_.force_exclude && project_.is_excluded(input.path)))
      return;
    std::vector<const RoleSection*> roles = project_.roles_of(input.path);
    if (roles.empty()) roles = {nullptr};
    for (const RoleSection* role : roles) {
      jobs_.push_back({.input = input,
                       .surroundings = &project_.surroundings_of(input.path, role),
                       .role = role,
                       .counts = role == roles[0],
                       .in_folder = !piped || !options_.stdin_filename.empty()});
    }
  }

  void attempt(Job& job, const Folder* folder) try {
    const SourcePtr source = job.held ? job.held : read_candidate(job.input);
    if (!source) return;
    Unit unit(source, *job.surroundings, !job.in_folder || job.role != nullptr,
              [this](const std::string& path) { return read(path); });
    if (folder == nullptr) progress_.step(jobs_.size());
    if (job.role != nullptr) {
      unit.form_stated_role(*job.role);
    } else if (folder != nullptr) {
      unit.form_roles(*folder);
    } else {
      job.sketches = sketch(unit.estate(), *job.surroundings);
      const bool needs_more = needs_folder(job.sketches);
      job.waiting = needs_more && job.in_folder;
      if (job.waiting)
        job.held = std::make_shared<Source>(source->path(), std::string(source->text()));
      if (job.waiting) return;
      if (needs_more ||
          std::ranges::any_of(job.sketches, [](const Sketch& s) { return !s.claims.empty(); }))
        unit.form_roles(Folder(job.sketches));
    }
    judge(unit, job);
  } catch (const Error& error) {
    if (job.input.named) {
      job.outcome.errors.emplace_back(error.what());
    } else {
      job.outcome.skipped.push_back({job.input.path, error.what()});
    }
  }

  void judge(const Unit& unit, Job& job) const {
    Outcome& outcome = job.outcome;
    const Imported& imported = unit.imported();
    if (!imported.skipped.empty()) outcome.skipped.push_back({job.input.path, imported.skipped});
    if (imported.fault) outcome.findings.push_back(syntax_finding(*imported.fault));
    outcome.files = imported.skipped.empty() ? 1 : 0;
    for (const auto& document : unit.estate().documents)
      outcome.policies += document->evidence ? 0 : 1;
    if (unit.estate().documents.empty() && !imported.fault) return;
    note_ignores(unit, job);

    Analysis analysis = analyse(unit.estate(), job.surroundings->options());
    analysis.with_fixes = options_.with_fixes;
    analysis.limits = job.surroundings->limits();
    if (visit_ != nullptr) {
      (*visit_)(analysis, job.surroundings->options());
      return;
    }
    for (Finding& finding : run_checks(analysis)) {
      const auto here = [&](const Label& label) {  // What is wrong in a managed policy is shown
                                                   // where the configuration attaches it.
        const bool attached = job.role != nullptr && !job.role->managed.empty() &&
                              label.where.path == job.role->managed[0].span.source->path();
        return attached || label.where.path == job.input.path;
      };
      if (!here(finding.primary) && std::ranges::none_of(finding.related, here)) continue;
      std::erase_if(finding.fixes,
                    [&](const Fix& fix) { return fix.where.path != job.input.path; });
      outcome.findings.push_back(std::move(finding));
    }
    for (const Role& role : unit.estate().roles) outcome.roles += unit.leads(role) ? 1 : 0;
    for (const Roll& roll : analysis.rolls) {
      if (!unit.leads(*roll.role)) continue;
      if (options_.with_rolls) outcome.rolls.push_back(tabulate(roll));
      for (const Answer& answer : roll.answers)
        outcome.undecided += answer.decision.verdict == Verdict::Unknown ? 1 : 0;
    }
  }

  static void note_ignores(const Unit& unit, Job& job) {
    for (const SourcePtr& source : unit.estate().sources) {
      JudgedFile& file = job.judged[source->path()];
      file.is_own = source->path() == job.input.path;
      try {
        file.ignores = inline_ignores(*source);
      } catch (const Error& error) {
        if (file.is_own) job.outcome.errors.emplace_back(error.what());
      }
    }
  }

  /// A file that cannot be read here is no evidence; if it was asked for, its own job reports it.
  std::vector<Sketch> sketch_file(const Input& input) try {
    const bool spoken_for = project_.is_given(input.path) || !project_.roles_of(input.path).empty();
    const SourcePtr source = spoken_for ? nullptr : read_candidate(input);
    if (!source) return {};
    Estate estate;
    import_file(source, estate);
    return sketch(estate, project_.surroundings_of(input.path));
  } catch (const Error&) {
    return {};
  }

  std::map<std::string, Folder> sketch_folders(const std::vector<Job*>& waiting) {
    std::map<std::string, std::vector<Sketch>, std::less<>> sketches;
    std::set<std::string> partly_seen;
    for (const Job* job : waiting) {
      const std::string folder(folder_of(job->input.path));
      sketches.try_emplace(folder);
      if (job->input.named) partly_seen.insert(folder);
    }
    std::set<std::string_view> seen;
    for (Job& job : jobs_) {
      const auto folder = sketches.find(folder_of(job.input.path));
      if (folder == sketches.end() || !job.in_folder) continue;
      append(folder->second, job.sketches);
      if (!partly_seen.empty()) seen.insert(job.input.path);
    }
    std::map<std::string, Folder> folders;
    for (auto& [folder, known] : sketches) {
      for (const Input& input :
           partly_seen.contains(folder) ? list_folder(folder, skip_) : std::vector<Input>()) {
        std::vector<Sketch> more =
            seen.contains(input.path) ? std::vector<Sketch>() : sketch_file(input);
        append(known, more);
      }
      folders.try_emplace(folder, std::move(known));
    }
    return folders;
  }

  static void add(Outcome& total, Job& job) {
    Outcome& part = job.outcome;
    append(total.findings, part.findings);
    append(total.rolls, part.rolls);
    total.roles += part.roles;
    total.undecided += part.undecided;
    if (!job.counts) return;
    append(total.skipped, part.skipped);
    append(total.errors, part.errors);
    total.files += part.files;
    total.policies += part.policies;
  }

  /// Each file of a role brings the findings that concern it, so some arrive twice.
  static void sort(std::vector<Finding>& findings) {
    if (!std::ranges::is_sorted(findings, comes_before))
      std::ranges::stable_sort(findings, comes_before);
    const auto same = [](const Finding& a, const Finding& b) { return !comes_before(a, b); };
    for (size_t i = findings.size(); i > 1; --i) {
      if (same(findings[i - 2], findings[i - 1]))
        append(findings[i - 2].fixes, findings[i - 1].fixes);
    }
    findings.erase(std::ranges::unique(findings, same).begin(), findings.end());
  }

  const CheckOptions& options_;
  const UnitVisitor* visit_;
  Project project_;
  Progress progress_;
  SkipTest skip_ = [this](std::string_view path, bool is_folder) {
    return project_.is_excluded(path, is_folder) || project_.is_git_ignored(path, is_folder);
  };
  std::vector<Job> jobs_;
};

}  // namespace

size_t Outcome::count(Severity severity) const {
  return static_cast<size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

Outcome check(const CheckOptions& options) { return Run(options).run(); }

void visit_units(CheckOptions options, const UnitVisitor& visit) {
  options.jobs = 1;
  const Outcome outcome = Run(options, &visit).run();
  if (!outcome.errors.empty()) throw Error(outcome.errors[0]);
  for (const Finding& finding : outcome.findings) {
    const Location& where = finding.primary.where;
    if (finding.rule->id == "syntax-error")
      throw Error(
          say("{}:{}:{}: {}", where.path, where.begin.line, where.begin.column, finding.message));
  }
}

}  // namespace rolecall
