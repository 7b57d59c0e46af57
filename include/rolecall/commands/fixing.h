#pragma once

// `check --fix` and `check --diff`.

#include <set>

#include "rolecall/commands/check.h"

namespace rolecall {

struct FixedFile {
  Path path;
  std::string before;
  std::string after;
  std::vector<std::string> titles;               // of the fixes
  Fix::Exposure exposure = Fix::Exposure::None;  // the most that any of them has
  std::set<std::string> secret_lines;            // anywhere in the file, trimmed
};

struct Fixed {
  std::vector<FixedFile> files;       // those that changed
  Outcome outcome;                    // what is left
  std::vector<std::string> refusals;  // each fix that was not made, and why
};

/// Works out the files with every safe fix made, and writes nothing. A fix is kept only if its
/// finding goes, and every unit that reads the file passes the proofs of src/commands/fix/proof.h.
Fixed fix_findings(CheckOptions options, const FileSystem& files);

/// Proves the safe fixes of an outcome for a report that shows them. One that fails needs a
/// decision, and its title says why.
void vet_fixes(Outcome& outcome, const ProjectOptions& options, const FileSystem& files);

}  // namespace rolecall
