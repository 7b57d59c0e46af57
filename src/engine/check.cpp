// Files are checked one by one and then dropped, so memory does not grow with their number. The
// few that cannot be judged alone wait for a second pass, when their folder has been sketched.

#include "rolecall/engine/check.h"

#include <set>

#include "judge.h"
#include "parallel.h"
#include "progress.h"
#include "repeats.h"
#include "rolecall/fs/disk.h"
#include "rolecall/fs/write.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item>& from) {
  std::ranges::move(from, std::back_inserter(to));
  from = {};
}

class Run {
 public:
  explicit Run(const CheckOptions& options, const UnitVisitor* visit = nullptr)
      : options_(options), visit_(visit), project_(options), files_(options), progress_(options) {}

  Outcome run() {
    Outcome total;
    jobs_ = plan_jobs(options_, project_, files_, total);
    const auto modules = static_cast<size_t>(std::ranges::count_if(jobs_, &Job::is_module));
    in_parallel(modules, options_.jobs, 2, [&](size_t i) { attempt(jobs_[i], nullptr); });
    for (const Job& job : std::span(jobs_).first(modules)) {
      for (const std::string& path : job.loaded) loaded_.insert(project_.absolute(path));
    }
    std::erase_if(jobs_,
                  [&](const Job& job) { return !job.is_module && is_loaded(job.input.path); });
    in_parallel(jobs_.size() - modules, options_.jobs, kFilesWorthAThread,
                [&](size_t i) { attempt(jobs_[modules + i], nullptr); });

    std::vector<Job*> waiting;
    for (Job& job : jobs_) {
      if (job.waiting) waiting.push_back(&job);
    }
    const auto folders = sketch_folders(waiting);
    in_parallel(waiting.size(), options_.jobs, kFilesWorthAThread, [&](size_t i) {
      attempt(*waiting[i], &folders.at(std::string(folder_of(waiting[i]->input.path))));
    });
    gather(total);
    return total;
  }

 private:
  static constexpr size_t kFilesWorthAThread = 32;

  bool is_loaded(const std::string& path) const {
    return !loaded_.empty() && loaded_.contains(project_.absolute(path));
  }

  /// Null if the file's start shows it to be of no interest.
  SourcePtr read_candidate(const Input& input) const {
    if (!input.named && !has_policy_extension(input.path) &&
        !starts_promisingly(read_start(input.path, 1024)))
      return nullptr;
    SourcePtr source = files_.read(input.path);
    if (input.named && trim(source->text().substr(source->start())).empty() && is_piped(input.path))
      throw Error(
          say("{} is empty, so the command that feeds it may have failed; give a policy, a "
              "template or the output of `terraform show -json`",
              input.path));
    return source;
  }

  bool is_piped(const std::string& path) const {
    return (contains(options_.paths, "-") && path == stdin_path(options_)) || is_stream(path);
  }

  /// Passing over a file that is plainly ours would let a limit hide its findings.
  static bool must_be_read(const Job& job, const Source* source) {
    if (job.input.named || job.is_module) return true;
    return source != nullptr ? shows_marks(source->text())
                             : shows_marks(read_start(job.input.path, size_t{1} << 16));
  }

  void attempt(Job& job, const Folder* folder) {
    SourcePtr source = std::move(job.held);
    try {
      if (!source) source = read_candidate(job.input);
      if (source) examine(source, job, folder);
    } catch (const Unreadable& error) {
      job.outcome.errors.push_back(error.what() +
                                   std::string(job.input.named ? "" : kUnreadableAdvice));
    } catch (const Error& error) {
      if (must_be_read(job, source.get())) {
        job.outcome.errors.emplace_back(error.what());
      } else {
        job.outcome.skipped.push_back({job.input.path, error.what()});
      }
    }
  }

  void examine(const SourcePtr& source, Job& job, const Folder* folder) {
    Unit unit(source, *job.surroundings, !job.in_folder || job.role != nullptr, files_);
    if (folder == nullptr) progress_.step(jobs_.size());
    if (unit.estate().declared) {
      unit.form_roles(Folder(sketch(unit.estate(), *job.surroundings)));
    } else if (job.role != nullptr) {
      unit.form_stated_role(*job.role);
    } else if (folder != nullptr) {
      unit.form_roles(*folder);
    } else {
      job.sketches = sketch(unit.estate(), *job.surroundings);
      const bool needs_more = needs_folder(job.sketches);
      job.waiting = needs_more && job.in_folder;
      if (job.waiting) job.held = source->fresh_copy();
      if (job.waiting) return;
      if (needs_more ||
          std::ranges::any_of(job.sketches, [](const Sketch& s) { return !s.claims.empty(); }))
        unit.form_roles(Folder(job.sketches));
    }
    judge(unit, job, options_, visit_);
  }

  /// A file that cannot be read here is no evidence; if it was asked for, its own job reports it.
  std::vector<Sketch> sketch_file(const Input& input) try {
    const bool spoken_for = project_.is_given(input.path) ||
                            !project_.roles_of(input.path).empty() ||
                            is_terraform_code(input.path) ||
                            (input.is_link && !files_.is_in_bounds(input.path, input.path));
    const SourcePtr source = spoken_for ? nullptr : read_candidate(input);
    if (!source) return {};
    Estate estate;
    import_file(source, estate);
    return estate.declared ? std::vector<Sketch>()
                           : sketch(estate, project_.surroundings_of(input.path));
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
      for (const Input& input : partly_seen.contains(folder)
                                    ? list_folder(folder, skip_test(project_))
                                    : std::vector<Input>()) {
        std::vector<Sketch> more =
            seen.contains(input.path) ? std::vector<Sketch>() : sketch_file(input);
        append(known, more);
      }
      folders.try_emplace(folder, std::move(known));
    }
    return folders;
  }

  /// The cluster of a module or a nested stack is judged as its callers deploy it, if they are
  /// here.
  void defer_to_callers() {
    std::set<std::string_view> called;
    for (const Job& job : jobs_) {
      for (const auto& [path, file] : job.judged) {
        if (job.declares && !file.is_own) called.insert(path);
      }
    }
    for (Job& job : called.empty() ? std::span<Job>() : jobs_) {
      std::erase_if(job.outcome.findings, [&](const Finding& finding) {
        const auto file = job.judged.find(finding.primary.where.path.shown());
        return finding.of_deployment && file != job.judged.end() && file->second.is_own &&
               called.contains(file->first);
      });
    }
  }

  void gather(Outcome& total) {
    defer_to_callers();
    Judged judged;
    size_t findings = 0;
    for (const Job& job : jobs_) findings += job.outcome.findings.size();
    total.findings.reserve(findings);
    for (Job& job : jobs_) {
      Outcome& part = job.outcome;
      for (Finding& finding : part.findings)
        finding.unit = static_cast<size_t>(&job - jobs_.data());
      append(total.findings, part.findings);
      append(total.rolls, part.rolls);
      total.roles += part.roles;
      total.undecided += part.undecided;
      judged.merge(job.judged);
      for (const auto& [path, file] : job.judged)
        judged[path].is_own = judged[path].is_own || file.is_own;
      if (!job.counts) continue;
      append(total.skipped, part.skipped);
      append(total.errors, part.errors);
      total.files += part.files;
      total.policies += part.policies;
    }
    for (const auto& [path, file] : judged) {
      if (!has_policy_extension(path)) total.read_files.push_back(path);
    }
    drop_repeats(total.findings);
    sift(total, judged, project_, options_);
  }

  const CheckOptions& options_;
  const UnitVisitor* visit_;
  Project project_;
  Files files_;
  Progress progress_;
  std::vector<Job> jobs_;
  std::set<std::string> loaded_;  // by modules, and so judged already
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
      throw Error(say("{}:{}:{}: {}", where.path.shown(), where.begin.line, where.begin.column,
                      finding.message));
  }
}

}  // namespace rolecall
