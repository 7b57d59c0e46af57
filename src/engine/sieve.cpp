#include "sieve.h"

#include <filesystem>
#include <set>
#include <utility>

#include "baseline.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "walk.h"

namespace rolecall {
namespace {

class Sieve {
 public:
  Sieve(Outcome& outcome, Judged& judged, Project& project, const CheckOptions& options)
      : outcome_(outcome),
        findings_(outcome.findings),
        judged_(judged),
        project_(project),
        options_(options) {}

  void run() {
    drop([&](Finding& finding) { return !keep_rule(finding); });
    outcome_.ignored = drop([&](const Finding& finding) {
      const bool by_comment = is_ignored_inline(finding);
      return is_ignored_by_config(finding) || by_comment;
    });
    if (options_.write_baseline.empty()) {
      for (const bool exactly : {true, false})
        outcome_.baselined +=
            drop([&](const Finding& finding) { return is_baselined(finding, exactly); });
    } else {
      outcome_.baseline = new_baseline();
      outcome_.baselined = std::exchange(findings_, {}).size();
    }
    report_unused();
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

  bool keep_rule(Finding& finding) {
    const auto& severities = config_of(finding).severities;
    const auto setting = severities.find(finding.rule);
    if (setting == severities.end()) return true;
    finding.severity = setting->second.value_or(finding.severity);
    return setting->second.has_value();
  }

  bool is_ignored_inline(const Finding& finding) {
    bool ignored = false;
    const auto look_at = [&](const Label& label) {
      const auto file = judged_.find(label.where.path);
      if (file == judged_.end()) return;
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

  std::string seen_from(const std::string& file, const std::string& path) const {
    return std::filesystem::path(project_.absolute(path))
        .lexically_relative(project_.absolute(folder_of(file)));
  }

  const std::string& baseline_file(const std::string& path) {
    return options_.baseline.empty() ? project_.config_of(path).baseline : options_.baseline;
  }
  Baseline& baseline(const std::string& file) {
    return baselines_.try_emplace(file, file).first->second;
  }

  bool is_baselined(const Finding& finding, bool exactly) {
    const std::string& file = baseline_file(finding.primary.where.path);
    return !file.empty() &&
           baseline(file).take(seen_from(file, finding.primary.where.path), finding, exactly);
  }

  /// Files that this run did not judge keep their entries.
  std::string new_baseline() const {
    const std::string& file = options_.write_baseline;
    std::error_code ignored;
    Baseline fresh =
        std::filesystem::is_regular_file(file, ignored) && !std::filesystem::is_empty(file, ignored)
            ? Baseline(file)
            : Baseline();
    for (const auto& [path, judged] : judged_) {
      if (judged.is_own) fresh.entries().erase(seen_from(file, path));
    }
    std::erase_if(fresh.entries(), [&](const auto& entry) {
      return !std::filesystem::exists(std::string(folder_of(file)) + entry.first, ignored);
    });
    Baseline kept = fresh;
    for (const Finding& finding : findings_) {
      const std::string path = seen_from(file, finding.primary.where.path);
      if (!kept.take(path, finding, true)) fresh.add(path, finding);
    }
    return fresh.text();
  }

  /// An entry that could serve a file outside this run is left alone.
  bool was_tried(const IgnoreEntry& entry, const Config& config) const {
    const std::string home = project_.absolute(folder_of(config.source->path()));
    const auto holds_home = [&](const std::string& path) {
      return home.starts_with(project_.absolute(path + "/"));
    };
    const auto only = judged_.find(entry.only_path);
    return (only != judged_.end() && only->second.is_own) ||
           std::ranges::any_of(options_.paths, holds_home);
  }

  void report(Finding finding) {
    finding.span = {};
    if (keep_rule(finding)) findings_.push_back(std::move(finding));
  }

  void report_stale(const std::string& path) {
    const std::string& file = baseline_file(path);
    if (file.empty() || !options_.write_baseline.empty()) return;
    for (const Baseline::Entry& entry : baseline(file).entries()[seen_from(file, path)]) {
      if (entry.used) continue;
      report(Finding(
                 "unused-ignore", entry.span,
                 say("the baseline lists {} for {}, which is no longer reported", entry.rule, path))
                 .advise(say("rolecall check --write-baseline {} drops it", file)));
    }
  }

  void report_unused() {
    const size_t count = findings_.size();
    std::set<const Config*> configs;
    for (auto& [path, file] : judged_) {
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
  Judged& judged_;
  Project& project_;
  const CheckOptions& options_;
  std::set<const IgnoreEntry*> used_;
  std::map<std::string, Baseline> baselines_;
};

}  // namespace

void sift(Outcome& outcome, Judged& judged, Project& project, const CheckOptions& options) {
  Sieve(outcome, judged, project, options).run();
}

}  // namespace rolecall
