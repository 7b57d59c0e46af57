#pragma once

// Tries fixes on every unit that reads their files, and rejects those that cannot be proved safe.

#include "users.h"

namespace rolecall {

/// A fix that one pass tries.
struct Candidate {
  std::string file;  // its real path
  const Fix* fix = nullptr;
  std::vector<const Finding*> mended;
  std::string objection;  // why it is rejected; empty while it stands
};

class Prover {
 public:
  explicit Prover(CheckOptions options);

  /// A file's text with the fixes that were kept so far. `file` is a real path.
  const std::string& text_of(const std::string& file);
  void set_text(const std::string& file, std::string text);
  /// Its text with those of `candidates`, which are all in the file, that stand.
  std::string text_with(const std::string& file, std::span<Candidate* const> candidates);
  /// The run's options, with those texts in their overlay.
  const CheckOptions& options() const { return options_; }

  /// Gives an objection to each candidate that is not safe together with the rest. Throws `Error`.
  void prove(std::deque<Candidate>& candidates);

  /// The lines of a file that spell out a secret, as far as the proofs have seen.
  std::set<std::string> secret_lines(const std::string& file) { return secret_lines_[file]; }

 private:
  class UnitProof;

  /// Whether the file still holds the text that the fix replaces.
  bool is_current(const Candidate& candidate);

  CheckOptions options_;
  std::string piped_file_;  // the real path that standard input stands for
  Project project_;
  Users users_;
  std::map<std::string, std::set<std::string>> secret_lines_;
};

}  // namespace rolecall
