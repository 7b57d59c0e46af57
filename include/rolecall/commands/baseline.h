#pragma once

// A baseline: the findings that a repository had when it took up rolecall. An entry describes a
// finding by its meaning, so it survives moved lines and reformatting.

#include <map>

#include "rolecall/commands/check.h"

namespace rolecall {

class Baseline {
 public:
  struct Entry {
    std::string rule;
    Severity severity = Severity::Warning;
    std::vector<std::string> subjects;  // sorted
    std::vector<EditableValue> grant;   // empty if none was recorded, as in version 1
    Span span;
    bool used = false;
  };

  /// How closely an entry must fit a finding.
  enum class Fit : uint8_t {
    Exact,     // the same subjects and grant
    Covering,  // no wider grant; without one, at least its subjects
    Outgrown,  // at least its subjects, whatever its grant
  };

  /// `source` holds the file's text, which may be empty. Throws `Error`.
  Baseline(SourcePtr source, const FileSystem& files);

  /// Uses up an entry that fits the finding, if there is one.
  bool take(const Finding& finding, Fit fit);
  void add(const Finding& finding);
  std::vector<Entry>& entries_of(const Path& path) { return entries_[path]; }
  void drop_deleted_files(const FileSystem& files);

  std::string text() const;

 private:
  SourcePtr source_;
  std::map<Path, std::vector<Entry>> entries_;
};

/// Lists the outcome's accepted findings in `file`. Files that the run did not check keep their
/// entries, even those that another run has just written. Throws `Error`.
void write_baseline(const std::string& file, const Outcome& outcome, const FileSystem& files);

}  // namespace rolecall
