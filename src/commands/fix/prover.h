#pragma once

// Tries fixes on every unit that reads their files, and rejects those that cannot be proved safe.

#include "rolecall/finding/finding.h"
#include "rolecall/fs/overlay.h"
#include "users.h"

namespace rolecall {

/// A fix that one pass tries.
struct FixCandidate {
  Path file;  // its real path
  const Fix* fix = nullptr;
  std::vector<const Finding*> mended;
  std::string objection;  // why it is rejected; empty while it stands
};

class Prover {
 public:
  Prover(const ProjectOptions& options, const FileSystem& files);

  /// A file's text with the fixes that were kept so far. `file` is a real path.
  const std::string& text_of(const Path& file);
  void set_text(const Path& file, std::string text);
  /// Its text with those of `candidates`, which are all in the file, that stand.
  std::string text_with(const Path& file, std::span<FixCandidate* const> candidates);
  /// The run's files, with those texts in place of their own.
  const FileSystem& files() const { return overlay_; }

  /// Gives an objection to each candidate that is not safe together with the rest. Throws `Error`.
  void prove(std::deque<FixCandidate>& candidates);

  /// The lines of a file that spell out a secret, as far as the proofs have seen.
  std::set<std::string> secret_lines(const Path& file) { return secret_lines_[file]; }

 private:
  class UnitProof;

  /// Whether the file still holds the text that the fix replaces.
  bool is_current(const FixCandidate& candidate);

  Overlay overlay_;
  std::map<Path, std::string> texts_;  // that the overlay holds
  Project project_;
  Users users_;
  std::map<Path, std::set<std::string>> secret_lines_;
};

}  // namespace rolecall
