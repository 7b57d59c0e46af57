// Files are checked one by one and then dropped, so memory does not grow with their number. The
// few that cannot be judged alone wait for a second pass, when their folder has been sketched.

#include "rolecall/engine/check.h"

#include <set>

#include "parallel.h"
#include "rolecall/checks/checks.h"
#include "rolecall/syntax/file.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/strings.h"
#include "unit.h"
#include "walk.h"

namespace rolecall {
namespace {

struct Job {
  Input input;
  SourcePtr held;  // a source that cannot be read twice
  bool in_folder = true;
  bool waiting = false;
  std::vector<Sketch> sketches;
  Outcome outcome;
};

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item>& from) {
  std::ranges::move(from, std::back_inserter(to));
  from = {};
}

bool concerns(const Finding& finding, const std::string& path) {
  const auto here = [&](const Label& label) { return label.where.path == path; };
  return here(finding.primary) || std::ranges::any_of(finding.related, here);
}

class Run {
 public:
  explicit Run(const CheckOptions& options) : options_(options), surroundings_(options.facts) {}

  Outcome run() {
    Outcome total;
    for (Input& input : find_inputs(options_.paths, total.skipped)) add_job(std::move(input));
    in_parallel(jobs_.size(), options_.jobs, [&](size_t i) { attempt(jobs_[i], nullptr); });

    std::vector<Job*> waiting;
    for (Job& job : jobs_) {
      if (job.waiting) waiting.push_back(&job);
    }
    const auto folders = sketch_folders(waiting);
    in_parallel(waiting.size(), options_.jobs, [&](size_t i) {
      attempt(*waiting[i], &folders.at(std::string(folder_of(waiting[i]->input.path))));
    });

    for (Job& job : jobs_) add(total, job.outcome);
    sort(total.findings);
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

  void add_job(Input input) {
    if (surroundings_.is_given(input.path)) return;
    Job& job = jobs_.emplace_back(Job{std::move(input)});
    if (job.input.path != "-") return;
    job.in_folder = !options_.stdin_filename.empty();
    job.input.path = stdin_path(options_);
  }

  void attempt(Job& job, const Folder* folder) const try {
    const SourcePtr source = job.held ? job.held : read_candidate(job.input);
    if (!source) return;
    Unit unit(source, surroundings_, !job.in_folder);
    if (folder == nullptr) {
      job.sketches = unit.sketches();
      job.waiting = job.in_folder && unit.needs_folder();
      if (job.waiting && job.input.named) job.held = source;  // it may be a pipe
      if (job.waiting) return;
    }
    const Unit::Read reader = [&](const std::string& path) { return read(path); };
    if (folder != nullptr) {
      unit.form_roles(*folder, reader);
    } else if (std::ranges::any_of(job.sketches,
                                   [](const Sketch& s) { return !s.claims.empty(); })) {
      unit.form_roles(Folder(job.sketches), reader);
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
    if (outcome.policies == 0) return;

    Analysis analysis = analyse(unit.estate(), surroundings_.options());
    analysis.with_fixes = options_.with_fixes;
    for (Finding& finding : run_checks(analysis)) {
      if (!concerns(finding, job.input.path)) continue;
      std::erase_if(finding.fixes,
                    [&](const Fix& fix) { return fix.where.path != job.input.path; });
      outcome.findings.push_back(std::move(finding));
    }
    for (const Role& role : unit.estate().roles) outcome.roles += unit.leads(role) ? 1 : 0;
    for (const Roll& roll : analysis.rolls) {
      if (!unit.leads(*roll.role)) continue;
      for (const Answer& answer : roll.answers)
        outcome.undecided += answer.decision.verdict == Verdict::Unknown ? 1 : 0;
    }
  }

  /// A file that cannot be read here is no evidence; if it was asked for, its own job reports it.
  std::vector<Sketch> sketch_file(const Input& input) const try {
    const SourcePtr source = surroundings_.is_given(input.path) ? nullptr : read_candidate(input);
    return source ? Unit(source, surroundings_, false).sketches() : std::vector<Sketch>();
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
           partly_seen.contains(folder) ? list_folder(folder) : std::vector<Input>()) {
        std::vector<Sketch> more =
            seen.contains(input.path) ? std::vector<Sketch>() : sketch_file(input);
        append(known, more);
      }
      folders.try_emplace(folder, std::move(known));
    }
    return folders;
  }

  static void add(Outcome& total, Outcome& part) {
    append(total.findings, part.findings);
    append(total.skipped, part.skipped);
    append(total.errors, part.errors);
    total.files += part.files;
    total.policies += part.policies;
    total.roles += part.roles;
    total.undecided += part.undecided;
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
  Surroundings surroundings_;
  std::vector<Job> jobs_;
};

}  // namespace

size_t Outcome::count(Severity severity) const {
  return static_cast<size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

Outcome check(const CheckOptions& options) { return Run(options).run(); }

}  // namespace rolecall
