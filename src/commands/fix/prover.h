// Tries fixes on every unit that reads their files, and rejects those that cannot be proved safe.

#pragma once

#include "module_index.h"
#include "rolecall/finding/finding.h"
#include "rolecall/fs/overlay.h"

namespace rolecall {

/// A fix that one pass tries.
struct FixCandidate {
  Path file;  // its real path
  const Fix* fix = nullptr;
  std::vector<const Finding*> mended;  // the findings that it should remove
  std::string objection;               // why it was rejected; empty if it has not been
};

/// Holds the edited texts in an overlay, and never writes to the disk.
class Prover {
 public:
  Prover(const ProjectOptions& options, const FileSystem& files);

  /// A file's text with the fixes that were kept so far. `file` is a real path.
  const std::string& text_of(const Path& file);
  void set_text(const Path& file, std::string text);
  /// The file's text with the candidates that have not been rejected applied. All must be in
  /// `file`.
  std::string text_with(const Path& file, std::span<FixCandidate* const> candidates);
  /// The run's file system, with the edited texts in place of the originals.
  const FileSystem& files() const { return overlay_; }

  /// Sets `objection` on each candidate that is unsafe when applied with the rest. Throws `Error`.
  void prove(std::deque<FixCandidate>& candidates);

  /// The lines of a file that contain a secret, as found in the units loaded for proofs so far.
  std::set<std::string> secret_lines(const Path& file) { return secret_lines_[file]; }

 private:
  class UnitProof;

  /// Whether the file still holds the text that the fix replaces.
  bool is_current(const FixCandidate& candidate);

  Overlay overlay_;
  std::map<Path, std::string> texts_;  // that the overlay holds
  Project project_;
  ModuleIndex modules_;
  std::map<Path, std::set<std::string>> secret_lines_;
};

}  // namespace rolecall
