// A baseline lists the findings that a repository has accepted, so that only new ones are reported.
// An entry describes a finding by its meaning, so it survives moved lines and reformatting.

#pragma once

#include <map>

#include "rolecall/commands/check.h"

namespace rolecall {

class Baseline {
 public:
  struct Entry {
    std::string rule;
    Severity severity = Severity::Warning;
    /// What the finding is about: the words of `Finding::identity`, sorted.
    std::vector<std::string> subjects;
    /// The policy statements behind the finding. Empty if none were recorded, as in version 1.
    std::vector<EditableValue> grant;
    Span span;
    bool used = false;
  };

  /// How closely an entry must fit a finding.
  enum class Fit : uint8_t {
    Exact,     // the same subjects and grant
    Covering,  // the grant is no wider; with no grant, the entry has all the finding's subjects
    Outgrown,  // the entry has all the finding's subjects, but the grant may have widened
  };

  /// `source` holds the file's text, which may be empty. Throws `Error`.
  Baseline(SourcePtr source, const FileSystem& files);

  /// Marks an unused entry that fits the finding as used. Returns whether there was one.
  bool take(const Finding& finding, Fit fit);
  void add(const Finding& finding);
  std::vector<Entry>& entries_of(const Path& path) { return entries_[path]; }
  void drop_deleted_files(const FileSystem& files);

  std::string text() const;

 private:
  SourcePtr source_;
  std::map<Path, std::vector<Entry>> entries_;
};

/// The findings of the same run at the merge base with `revision`, under the files' present names.
/// Throws `Error` if git does not have that commit.
std::shared_ptr<const Baseline> findings_at_base(const std::string& revision,
                                                 const CheckOptions& options,
                                                 const FileSystem& files);

/// Writes `outcome.accepted` to the baseline `file`. Files that this run did not check keep their
/// entries, even those that a concurrent run has just written. Throws `Error`.
void write_baseline(const std::string& file, const Outcome& outcome, const FileSystem& files);

}  // namespace rolecall
