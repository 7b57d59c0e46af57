// Filters findings in order: by the configured severities, then by ignore comments and `ignore`
// entries, then by the baseline. Whatever suppressed nothing is reported as `unused-ignore`.

#include "suppressions.h"

#include <set>
#include <utility>

#include "rolecall/commands/baseline.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

class Suppressor {
 public:
  Suppressor(Outcome& outcome, CheckedFiles& checked_files, Project& project,
             const FileSystem& files, const CheckOptions& options)
      : outcome_(outcome),
        findings_(outcome.findings),
        checked_files_(checked_files),
        project_(project),
        files_(files),
        options_(options),
        named_baseline_(options.baseline.empty() ? Path() : files.argument(options.baseline)) {}

  void run() {
    drop([&](Finding& finding) { return !keep_rule(finding); });
    outcome_.ignored = drop([&](const Finding& finding) {
      const bool by_comment = is_ignored_inline(finding);
      return is_ignored_by_config(finding) || by_comment;
    });
    if (!options_.records_findings()) {
      apply_baselines();
    } else {
      outcome_.accepted = std::exchange(findings_, {});
      outcome_.baselined = outcome_.accepted.size();
      for (const auto& [path, file] : checked_files_) {
        if (file.is_own) outcome_.checked_files.push_back(path);
      }
    }
    report_unused();
    if (options_.old_findings) drop_old_findings(*options_.old_findings);
    outcome_.fails = std::ranges::any_of(findings_, [&](const Finding& finding) {
      const std::string& bar =
          options_.fail_on.empty() ? config_of(finding).fail_on : options_.fail_on;
      return bar != "never" && finding.severity >= severity_named(bar).value_or(Severity::Warning);
    });
  }

 private:
  template <typename Test>
  size_t drop(const Test& test) {
    return std::erase_if(findings_, test);
  }

  const Config& config_of(const Finding& finding) {
    return project_.config_of(finding.primary.where.path);
  }

  /// Applies the configured severity to the finding. Returns false if its rule is turned off.
  bool keep_rule(Finding& finding) {
    const auto& severities = config_of(finding).severities;
    const auto configured = severities.find(finding.rule);
    if (configured == severities.end()) return true;
    finding.severity = configured->second.value_or(finding.severity);
    return configured->second.has_value();
  }

  bool is_ignored_inline(const Finding& finding) {
    bool ignored = false;
    const auto look_at = [&](const Label& label) {
      const auto file = checked_files_.find(label.where.path);
      if (file == checked_files_.end()) return;
      const uint32_t line = label.where.begin.line;
      for (InlineIgnore& ignore : file->second.ignores) {
        if (ignore.rule == finding.rule && ignore.first_line <= line && line <= ignore.last_line)
          ignored = ignore.used = true;
      }
    };
    look_at(finding.primary);
    std::ranges::for_each(finding.related, look_at);
    return ignored;
  }

  bool is_ignored_by_config(const Finding& finding) {
    bool ignored = false;
    for (const IgnoreEntry& entry : config_of(finding).ignores) {
      if ((entry.rules.empty() || contains(entry.rules, finding.rule)) &&
          (entry.sids.empty() || contains(entry.sids, finding.sid)) &&
          (entry.paths.empty() ||
           entry.paths.cover(project_.relative_path(finding.primary.where.path)))) {
        used_.insert(&entry);
        ignored = true;
      }
    }
    return ignored;
  }

  const Path& baseline_file(const Path& path) {
    return named_baseline_ ? named_baseline_ : project_.config_of(path).baseline;
  }

  Baseline& baseline(const Path& file) {
    const auto known = baselines_.find(file);
    if (known != baselines_.end()) return known->second;
    return baselines_.try_emplace(file, read_source(files_, file), files_).first->second;
  }

  bool take_entry(const Finding& finding, Baseline::Fit fit) {
    const Path& file = baseline_file(finding.primary.where.path);
    return file && baseline(file).take(finding, fit);
  }

  void apply_baselines() {
    using enum Baseline::Fit;
    for (const Baseline::Fit fit : {Exact, Covering})
      outcome_.baselined += drop([&](const Finding& finding) { return take_entry(finding, fit); });
    for (Finding& finding : findings_) {
      if (take_entry(finding, Outgrown))
        finding.message += "; the baseline accepted a narrower grant";
    }
  }

  void drop_old_findings(Baseline old) {
    for (const Baseline::Fit fit : {Baseline::Fit::Exact, Baseline::Fit::Covering})
      outcome_.not_new += drop([&](const Finding& finding) { return old.take(finding, fit); });
  }

  /// Whether this run covered every file that the entry could match. If not, it may be needed
  /// elsewhere, and is not reported as unused.
  bool was_tried(const IgnoreEntry& entry, const Config& config) const {
    const auto only = checked_files_.find(entry.only_path);
    return (only != checked_files_.end() && only->second.is_own) ||
           project_.walks(config.source->path().folder());
  }

  void report(Finding finding) {
    finding.span = {};
    if (keep_rule(finding)) findings_.push_back(std::move(finding));
  }

  void report_stale(const Path& path) {
    const Path& file = baseline_file(path);
    if (!file || options_.records_findings()) return;
    for (const Baseline::Entry& entry : baseline(file).entries_of(path)) {
      if (entry.used) continue;
      report(Finding("unused-ignore", entry.span,
                     format_text("the baseline lists {} for {}, which is no longer reported",
                                 entry.rule, path.shown()))
                 .advise(format_text("rolecall check --write-baseline {} drops it", file.shown())));
    }
  }

  void report_unused() {
    const size_t count = findings_.size();
    std::set<const Config*> configs;
    for (auto& [path, file] : checked_files_) {
      if (!file.is_own) continue;
      configs.insert(&project_.config_of(path));
      for (InlineIgnore& ignore : file.ignores) {
        if (!ignore.used) report(std::move(ignore.if_unused));
      }
      report_stale(path);
    }
    for (const Config* config : configs) {
      for (const IgnoreEntry& entry : config->ignores) {
        if (!used_.contains(&entry) && was_tried(entry, *config))
          report(Finding("unused-ignore", entry.span, "this ignore matches no finding")
                     .advise("remove it"));
      }
    }
    if (findings_.size() > count) std::ranges::stable_sort(findings_, comes_before);
  }

  Outcome& outcome_;
  std::vector<Finding>& findings_;
  CheckedFiles& checked_files_;
  Project& project_;
  const FileSystem& files_;
  const CheckOptions& options_;
  Path named_baseline_;
  std::set<const IgnoreEntry*> used_;
  std::map<Path, Baseline> baselines_;
};

}  // namespace

void apply_suppressions(Outcome& outcome, CheckedFiles& checked_files, Project& project,
                        const FileSystem& files, const CheckOptions& options) {
  Suppressor(outcome, checked_files, project, files, options).run();
}

}  // namespace rolecall
