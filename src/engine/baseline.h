#pragma once

// The findings that a repository had when it took up rolecall, by their meaning.

#include <map>

#include "rolecall/finding/finding.h"

namespace rolecall {

class Baseline {
 public:
  struct Entry {
    std::string rule;
    Severity severity = Severity::Warning;
    std::vector<std::string> subjects;  // sorted
    Span span;
    bool used = false;
  };
  /// By path, relative to the baseline's folder.
  using Entries = std::map<std::string, std::vector<Entry>>;

  Baseline() = default;
  /// Throws `Error`.
  explicit Baseline(const std::string& file);

  /// Uses up an entry that accounts for the finding. With `exactly` false, one for more actions
  /// will do.
  bool take(const std::string& path, const Finding& finding, bool exactly);
  void add(const std::string& path, const Finding& finding);

  Entries& entries() { return entries_; }
  std::string text() const;

 private:
  SourcePtr source_;
  Entries entries_;
};

}  // namespace rolecall
