#pragma once

// `check --fix` and `check --diff`.

#include "rolecall/engine/check.h"

namespace rolecall {

struct FixedFile {
  std::string path;
  std::string before;
  std::string after;
  std::vector<std::string> titles;  // of the fixes
};

struct Fixed {
  std::vector<FixedFile> files;  // those that changed
  Outcome outcome;               // what is left
};

/// Works out the files with every safe fix made, and writes nothing. A fix is kept only if the
/// file still parses, the finding goes, and no access changes but what the fix means to add.
Fixed fix_findings(CheckOptions options);

}  // namespace rolecall
