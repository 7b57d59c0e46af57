#pragma once

// `rolecall why`: from a denial to the line that caused it.

#include "rolecall/eval/decide.h"
#include "rolecall/finding/finding.h"
#include "rolecall/import/denials.h"
#include "rolecall/project/options.h"

namespace rolecall {

struct DenialExplanation {
  Denial denial;
  Verdict verdict = Verdict::Unknown;  // of the files
  std::string reason;
  std::vector<Label> places;
  std::vector<std::pair<std::string, std::string>> remarks;  // kind and text
};

struct DenialExplanations {
  std::vector<DenialExplanation> all;
  size_t dropped = 0;  // denials past the limit on distinct ones
};

/// Reads `log` if it is given, else `message`. Throws `Error`, also if neither holds a denial.
DenialExplanations explain_denials(const ProjectOptions& options, const FileSystem& files,
                                   const std::string& message, const std::string& log);

}  // namespace rolecall
