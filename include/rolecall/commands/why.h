// `rolecall why`: traces an AccessDenied error to the policy line that caused it.

#pragma once

#include "rolecall/eval/decide.h"
#include "rolecall/finding/finding.h"
#include "rolecall/import/denials.h"
#include "rolecall/project/options.h"

namespace rolecall {

struct DenialExplanation {
  Denial denial;
  Verdict verdict = Verdict::Unknown;  // what the files decide; they may allow the call
  std::string reason;
  std::vector<Label> places;
  std::vector<std::pair<std::string, std::string>> remarks;  // kind and text
};

struct DenialExplanations {
  std::vector<DenialExplanation> all;
  size_t dropped = 0;  // denials left out, past `DenialScanner::kMostDenials` distinct ones
};

/// Explains the denials in the file `log`, or in `message` if `log` is empty. Throws `Error`, as
/// when the text holds no denial.
DenialExplanations explain_denials(const ProjectOptions& options, const FileSystem& files,
                                   const std::string& message, const std::string& log);

}  // namespace rolecall
