// `check --fix` and `check --diff`: works out the fixed text of each file, and proves each fix
// safe.

#pragma once

#include <set>

#include "rolecall/commands/check.h"

namespace rolecall {

struct FixedFile {
  Path path;
  std::string before;
  std::string after;
  std::vector<std::string> titles;               // of the fixes
  Fix::Exposure exposure = Fix::Exposure::None;  // the highest among the fixes
  std::set<std::string> secret_lines;            // lines that hold a secret, trimmed
};

struct Fixed {
  std::vector<FixedFile> files;       // those that changed
  Outcome outcome;                    // of checking the fixed text
  std::vector<std::string> refusals;  // each fix that was not made, and why
};

/// Computes each file's text with every safe fix applied, and writes nothing. A fix is kept only if
/// its finding disappears and every unit that reads the file passes src/commands/fix/proof.h.
Fixed fix_findings(CheckOptions options, const FileSystem& files);

/// Proves an outcome's safe fixes without applying them, for a report that shows them. A fix that
/// fails is marked as needing a decision, and its title says why.
void vet_fixes(Outcome& outcome, const ProjectOptions& options, const FileSystem& files);

}  // namespace rolecall
