#include "rolecall/engine/fixing.h"

#include <set>

#include "load.h"
#include "rolecall/eval/compare.h"
#include "rolecall/import/import.h"
#include "rolecall/syntax/draft.h"
#include "rolecall/syntax/file.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr size_t kMostPasses = 50;

/// The fixes that one pass tries on one file.
struct Attempt {
  std::vector<const Fix*> fixes;
  std::vector<const Finding*> mended;
  std::string before;
};

bool overlap(const Edit& a, const Edit& b) { return a.begin <= b.end && b.begin <= a.end; }

bool is_sound(const std::string& path, const std::string& before, const std::string& after,
              const std::set<std::string>& gains, CheckOptions options) try {
  options.paths.insert(options.paths.begin(), path);
  const Surroundings surroundings(configured_facts(options));
  const auto load = [&](const std::string& text) {
    return load_alone(std::make_shared<Source>(path, text), surroundings, options);
  };
  return changes_only(load(before), load(after), gains);
} catch (const Error&) {
  return false;
}

class Fixer {
 public:
  explicit Fixer(CheckOptions options) : options_(std::move(options)) {
    options_.with_fixes = true;
  }

  Fixed run() && {
    Outcome outcome = check(options_);
    for (size_t pass = 0; pass < kMostPasses; ++pass) {
      std::map<std::string, Attempt> attempts = plan(outcome);
      if (attempts.empty()) break;
      for (auto next = attempts.begin(); next != attempts.end();) {
        next = make(next->first, next->second) ? std::next(next) : attempts.erase(next);
      }
      Outcome next = check(options_);
      bool all_kept = true;
      for (const auto& [path, attempt] : attempts)
        all_kept = settle(path, attempt, outcome, next) && all_kept;
      outcome = all_kept ? std::move(next) : check(options_);
    }
    Fixed fixed{.outcome = std::move(outcome)};
    for (auto& [path, file] : files_) {
      if (!file.titles.empty()) fixed.files.push_back(std::move(file));
    }
    return fixed;
  }

 private:
  std::map<std::string, Attempt> plan(const Outcome& outcome) const {
    std::map<std::string, Attempt> attempts;
    for (const Finding& finding : outcome.findings) {
      const Fix* fix = find_first(finding.fixes, std::mem_fn(&Fix::safe));
      if (fix == nullptr || refused_.contains({fix->where.path, fix->title})) continue;
      Attempt& attempt = attempts[fix->where.path];
      const auto same = [&](const Fix* other) { return other->edit == fix->edit; };
      const auto clashes = [&](const Fix* other) {
        return singly_.contains(fix->where.path) || overlap(other->edit, fix->edit);
      };
      if (std::ranges::none_of(attempt.fixes, same)) {
        if (std::ranges::any_of(attempt.fixes, clashes)) continue;
        attempt.fixes.push_back(fix);
      }
      attempt.mended.push_back(&finding);
    }
    return attempts;
  }

  /// Several fixes that fail together get another try, one at a time.
  void refuse(const std::string& path, const Attempt& attempt) {
    if (attempt.fixes.size() == 1) refused_.emplace(path, attempt.fixes[0]->title);
    singly_.insert(path);
  }

  bool make(const std::string& path, Attempt& attempt) {
    const auto held = options_.overlay.find(path);
    attempt.before = held != options_.overlay.end() ? held->second : read_file(path);
    std::vector<Edit> edits;
    std::set<std::string> gains;
    bool current = true;  // the file may have changed since it was checked
    for (const Fix* fix : attempt.fixes) {
      const Edit& edit = edits.emplace_back(fix->edit);
      current = current && edit.end <= attempt.before.size() &&
                attempt.before.substr(edit.begin, edit.end - edit.begin) == fix->replaced;
      gains.insert(fix->gains.begin(), fix->gains.end());
    }
    std::ranges::sort(edits, {}, &Edit::begin);
    std::string after = current ? apply_edits(attempt.before, edits) : "";
    if (!current || !is_sound(path, attempt.before, after, gains,
                              {.paths = {options_.paths[0]},
                               .facts = options_.facts,
                               .config = options_.config,
                               .no_config = options_.no_config})) {
      refuse(path, attempt);
      return false;
    }
    options_.overlay[path] = std::move(after);
    return true;
  }

  /// Keeps the attempt if each finding that it was for has gone, or lost the freed actions.
  bool settle(const std::string& path, const Attempt& attempt, const Outcome& before,
              const Outcome& after) {
    const auto has_gone = [&](const Finding* finding) {
      const auto alike = [&](const Finding& other) {
        return other.rule == finding->rule && other.identity == finding->identity &&
               other.primary.where.path == finding->primary.where.path;
      };
      return std::ranges::count_if(after.findings, alike) <
             std::ranges::count_if(before.findings, alike);
    };
    if (!std::ranges::all_of(attempt.mended, has_gone)) {
      options_.overlay[path] = attempt.before;
      refuse(path, attempt);
      return false;
    }
    FixedFile& file = files_.try_emplace(path, FixedFile{path, attempt.before}).first->second;
    file.after = options_.overlay[path];
    for (const Fix* fix : attempt.fixes) file.titles.push_back(fix->title);
    return true;
  }

  CheckOptions options_;
  std::map<std::string, FixedFile> files_;
  std::set<std::pair<std::string, std::string>> refused_;  // by path and title
  std::set<std::string> singly_;
};

}  // namespace

Fixed fix_findings(CheckOptions options) { return Fixer(std::move(options)).run(); }

}  // namespace rolecall
