// Applies candidate fixes to the overlay, reloads each affected unit, and runs the checks of
// proof.h. A set that fails is bisected to find the fixes at fault.

#include "prover.h"

#include <utility>

#include "proof.h"
#include "rolecall/project/loader.h"
#include "rolecall/text/strings.h"

namespace rolecall {

/// Proves fixes on one unit. The unit is loaded once without them, and once for each set that is
/// tried.
class Prover::UnitProof {
 public:
  /// `path` is the unit's file, or one of its module's. Throws `Error` if it cannot be loaded.
  UnitProof(Prover& prover, const Path& path)
      : prover_(prover),
        spec_(discover(prover.project_, prover.overlay_, {&path, 1}, Grouping::EachPolicy)
                  .units.at(0)),
        model_(load()),
        analysis_(analyse(model_, spec_.settings->options())),
        findings_(model_.declared ? run_checks(analysis_).findings : std::vector<Finding>()) {
    for (const SourcePtr& source : model_.sources) note_secret_lines(*source);
  }

  /// Accepts the safe candidates, and sets `objection` on the others. It bisects a set that fails,
  /// so one bad fix among many costs only a few loads.
  void accept_safe(std::span<FixCandidate* const> candidates) {
    const size_t known = accepted_.size();
    accepted_.insert(accepted_.end(), candidates.begin(), candidates.end());
    std::string found = objection();
    if (found.empty()) return;
    accepted_.resize(known);
    if (candidates.size() == 1) {
      candidates[0]->objection = std::move(found);
      return;
    }
    accept_safe(candidates.first(candidates.size() / 2));
    accept_safe(candidates.subspan(candidates.size() / 2));
  }

 private:
  Model load() {
    Unit unit = Loader(prover_.project_, prover_.overlay_, Purpose::Proof).load(spec_);
    unit.require_parsed();
    return std::move(unit.model);
  }

  void note_secret_lines(const Source& source) {
    mark_secrets_by_name(source);
    for (const Span secret : source.secrets_in(source.span(0, SIZE_MAX))) {
      const size_t begin = source.text().substr(0, secret.begin).rfind('\n') + 1;
      const Span lines = source.span(begin, source.text().find('\n', secret.end - 1));
      for (const std::string_view line : split(lines.text(), '\n'))
        prover_.secret_lines_[prover_.overlay_.target(source.path())].emplace(trim(line));
    }
  }

  /// Why the accepted candidates are unsafe when applied together, or empty if they are safe.
  std::string objection() {
    std::map<Path, std::vector<FixCandidate*>> by_file;
    std::set<std::string> gains;
    for (FixCandidate* candidate : accepted_) {
      by_file[candidate->file].push_back(candidate);
      gains.insert(candidate->fix->gains.begin(), candidate->fix->gains.end());
    }
    std::map<Path, std::string> originals;
    for (const auto& [file, candidates] : by_file) {
      originals[file] = prover_.text_of(file);
      prover_.set_text(file, prover_.text_with(file, candidates));
    }
    std::string found = objection_to_overlay(gains);
    for (auto& [file, text] : originals) prover_.set_text(file, std::move(text));
    return found;
  }

  std::string objection_to_overlay(const std::set<std::string>& gains) try {
    const Model after = load();
    std::string found = objection_to_meaning(analysis_, after, gains);
    if (found.empty()) found = objection_to_size(model_, after);
    if (found.empty() && after.declared)
      found = objection_to_findings(findings_,
                                    run_checks(analyse(after, spec_.settings->options())).findings);
    return found;
  } catch (const Error&) {
    return "the result could not be read";
  }

  Prover& prover_;
  UnitSpec spec_;
  Model model_;
  Analysis analysis_;
  std::vector<Finding> findings_;
  std::vector<FixCandidate*> accepted_;
};

Prover::Prover(const ProjectOptions& options, const FileSystem& files)
    : overlay_(&files), project_(options, overlay_), modules_(project_, overlay_) {}

const std::string& Prover::text_of(const Path& file) {
  // From here on the run sees this text, even if the file changes.
  if (!texts_.contains(file)) set_text(file, overlay_.read_all(file));
  return texts_.at(file);
}

void Prover::set_text(const Path& file, std::string text) {
  overlay_.set(file, text);
  texts_[file] = std::move(text);
}

std::string Prover::text_with(const Path& file, std::span<FixCandidate* const> candidates) {
  std::vector<Edit> edits;
  for (const FixCandidate* candidate : candidates) {
    if (candidate->objection.empty()) edits.push_back(candidate->fix->edit);
  }
  std::ranges::sort(edits, {}, &Edit::begin);
  return apply_edits(text_of(file), edits);
}

bool Prover::is_current(const FixCandidate& candidate) {
  const std::string_view text = text_of(candidate.file);
  const Edit& edit = candidate.fix->edit;
  return edit.end <= text.size() &&
         text.substr(edit.begin, edit.end - edit.begin) == candidate.fix->replaced;
}

void Prover::prove(std::deque<FixCandidate>& candidates) {
  std::map<Path, std::vector<FixCandidate*>> by_unit;
  std::map<Path, std::vector<Path>> units_by_file;
  for (FixCandidate& candidate : candidates) {
    if (!is_current(candidate)) candidate.objection = "the file changed after it was read";
    const Path& path = candidate.fix->where.path;
    const auto [units, is_new] = units_by_file.try_emplace(candidate.file);
    if (is_new) units->second = modules_.of(path);
    if (units->second.empty()) units->second = {path};
    for (const Path& unit : units->second) by_unit[unit].push_back(&candidate);
  }
  // A rejection changes what the earlier units were proved with, so they are proved again.
  const auto is_rejected = [](const FixCandidate* candidate) {
    return !candidate->objection.empty();
  };
  const auto standing = [&] {
    return std::ranges::count(candidates, "", &FixCandidate::objection);
  };
  for (ptrdiff_t before = -1; before != standing();) {
    before = standing();
    for (auto& [unit, its] : by_unit) {
      std::erase_if(its, is_rejected);
      try {
        if (!its.empty()) UnitProof(*this, unit).accept_safe(its);
      } catch (const Error&) {
        for (FixCandidate* candidate : its)
          candidate->objection = unit.shown() + " could not be read";
      }
    }
  }
}

}  // namespace rolecall
