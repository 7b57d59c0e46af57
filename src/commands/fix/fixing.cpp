// Fixes are made in passes over an overlay: check, choose fixes that do not overlap, prove them,
// and check again to see that their findings have gone.

#include "rolecall/commands/fixing.h"

#include <deque>

#include "proof.h"
#include "prover.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr size_t kMostPasses = 50;

/// The fixes that one pass tries on one file.
struct Attempt {
  std::vector<FixCandidate*> candidates;
  std::string before;
};

bool overlap(const Edit& a, const Edit& b) { return a.begin <= b.end && b.begin <= a.end; }

std::span<const Finding> findings_in(const Outcome& outcome, const Path& path) {
  return std::ranges::equal_range(
      outcome.findings, path, {},
      [](const Finding& finding) -> const Path& { return finding.primary.where.path; });
}

/// Why the attempt must be undone, or empty if it can be kept. The findings that its fixes target
/// must be gone, and no new one may appear.
std::string objection_to_outcome(const Attempt& attempt, const Outcome& before,
                                 const Outcome& after) {
  std::set<Path> paths;
  for (const FixCandidate* candidate : attempt.candidates) {
    paths.insert(candidate->fix->where.path);
    for (const Finding* finding : candidate->mended) {
      const Path& path = finding->primary.where.path;
      const auto alike = [&](const Finding& other) {
        return other.rule == finding->rule && other.identity == finding->identity;
      };
      if (std::ranges::count_if(findings_in(after, path), alike) >=
          std::ranges::count_if(findings_in(before, path), alike))
        return "the finding would stay";
    }
  }
  for (const Path& path : paths) {
    std::string objection =
        objection_to_findings(findings_in(before, path), findings_in(after, path));
    if (!objection.empty()) return objection;
  }
  return {};
}

/// A key for a fix that stays the same when other fixes shift its position in the file.
std::string key_of(const Fix& fix) {
  return joined(std::array{fix.where.path.key(), fix.replaced, fix.edit.text}, "\n");
}

/// Chooses safe fixes that do not overlap, grouped by each file's real path. It skips the fixes in
/// `tried`, and chooses only one for each file in `singly`.
std::map<Path, Attempt> plan(const Outcome& outcome,
                             const std::map<std::string, std::string>& tried,
                             const std::set<Path>& singly, const FileSystem& files,
                             std::deque<FixCandidate>& candidates) {
  std::map<Path, Attempt> attempts;
  for (const Finding& finding : outcome.findings) {
    const Fix* fix = find_first(
        finding.fixes, [&](const Fix& each) { return each.safe && !tried.contains(key_of(each)); });
    if (fix == nullptr) continue;
    const Path file = files.target(fix->where.path);
    std::vector<FixCandidate*>& chosen = attempts[file].candidates;
    const auto same = [&](const FixCandidate* other) { return other->fix->edit == fix->edit; };
    const auto clashes = [&](const FixCandidate* other) {
      return singly.contains(file) || overlap(other->fix->edit, fix->edit);
    };
    if (FixCandidate* const* known = find_first(chosen, same)) {
      (*known)->mended.push_back(&finding);
    } else if (std::ranges::none_of(chosen, clashes)) {
      chosen.push_back(&candidates.emplace_back(FixCandidate{file, fix, {&finding}}));
    }
  }
  return attempts;
}

class Fixer {
 public:
  Fixer(CheckOptions options, const FileSystem& files)
      : options_(std::move(options)), prover_(options_.project, files) {}

  Fixed run() && {
    Outcome outcome = check(options_, prover_.files());
    for (size_t pass = 0; pass < kMostPasses; ++pass) {
      std::deque<FixCandidate> candidates;
      std::map<Path, Attempt> attempts =
          plan(outcome, refused_, singly_, prover_.files(), candidates);
      if (attempts.empty()) break;
      make(attempts, candidates);
      if (attempts.empty()) continue;
      Outcome next = check(options_, prover_.files());
      bool all_kept = true;
      for (const auto& [file, attempt] : attempts)
        all_kept = settle(file, attempt, outcome, next) && all_kept;
      outcome = all_kept ? std::move(next) : check(options_, prover_.files());
    }
    return finish(std::move(outcome));
  }

 private:
  /// Puts the candidates that are proved into the overlay, and drops the rest.
  void make(std::map<Path, Attempt>& attempts, std::deque<FixCandidate>& candidates) {
    prover_.prove(candidates);
    for (const FixCandidate& candidate : candidates) {
      if (!candidate.objection.empty()) refused_[key_of(*candidate.fix)] = candidate.objection;
    }
    for (auto& [file, attempt] : attempts) {
      std::erase_if(attempt.candidates,
                    [](const FixCandidate* candidate) { return !candidate->objection.empty(); });
      attempt.before = prover_.text_of(file);
      prover_.set_text(file, prover_.text_with(file, attempt.candidates));
    }
    std::erase_if(attempts, [](const auto& entry) { return entry.second.candidates.empty(); });
  }

  /// Keeps the attempt or undoes it. Several fixes that fail together get another try, one at a
  /// time.
  bool settle(const Path& file, const Attempt& attempt, const Outcome& before,
              const Outcome& after) {
    const Fix& first = *attempt.candidates[0]->fix;
    if (std::string objection = objection_to_outcome(attempt, before, after); !objection.empty()) {
      prover_.set_text(file, attempt.before);
      if (attempt.candidates.size() == 1) refused_[key_of(first)] = std::move(objection);
      singly_.insert(file);
      return false;
    }
    FixedFile& fixed =
        files_.try_emplace(file, FixedFile{first.where.path, attempt.before}).first->second;
    fixed.after = prover_.text_of(file);
    fixed.secret_lines = prover_.secret_lines(file);
    for (const FixCandidate* candidate : attempt.candidates) {
      fixed.titles.push_back(candidate->fix->title);
      fixed.exposure = std::max(fixed.exposure, candidate->fix->exposure);
    }
    return true;
  }

  Fixed finish(Outcome outcome) {
    Fixed fixed{.outcome = std::move(outcome)};
    for (auto& [real, file] : files_) fixed.files.push_back(std::move(file));
    std::ranges::sort(fixed.files, {}, &FixedFile::path);
    std::set<std::string> told;
    for (Finding& finding : fixed.outcome.findings) {
      std::erase_if(finding.fixes, [&](const Fix& fix) {
        const auto refusal = refused_.find(key_of(fix));
        if (refusal != refused_.end() && told.insert(refusal->first).second)
          fixed.refusals.push_back(format_text("not fixed, as {}: {}:{}: {}", refusal->second,
                                               fix.where.path.shown(), fix.where.begin.line,
                                               fix.title));
        return refusal != refused_.end();
      });
    }
    return fixed;
  }

  CheckOptions options_;
  Prover prover_;
  std::map<Path, FixedFile> files_;             // by real path
  std::map<std::string, std::string> refused_;  // why, by the fix's key
  std::set<Path> singly_;  // files whose fixes are tried one at a time, after a failure
};

}  // namespace

void vet_fixes(Outcome& outcome, const ProjectOptions& options, const FileSystem& files) {
  Prover prover(options, files);
  std::map<std::string, std::string> objections;  // by the fix's key; empty if it is proved
  // Fixes that overlap are tried in turn.
  for (size_t pass = 0; pass < kMostPasses; ++pass) {
    std::deque<FixCandidate> candidates;
    if (plan(outcome, objections, {}, files, candidates).empty()) break;
    prover.prove(candidates);
    for (const FixCandidate& candidate : candidates)
      objections[key_of(*candidate.fix)] = candidate.objection;
  }
  for (Finding& finding : outcome.findings) {
    for (Fix& fix : finding.fixes) {
      if (!fix.safe) continue;
      const auto found = objections.find(key_of(fix));
      if (found == objections.end()) {
        fix.needs_decision("too many other fixes overlap it to prove it");
      } else if (!found->second.empty()) {
        fix.needs_decision(found->second);
      }
    }
  }
}

Fixed fix_findings(CheckOptions options, const FileSystem& files) {
  options.with_fixes = true;
  return Fixer(std::move(options), files).run();
}

}  // namespace rolecall
