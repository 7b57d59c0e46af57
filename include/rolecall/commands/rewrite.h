#pragma once

// `rolecall split` and `rolecall generate`: policies as text, with what there is to say about them.

#include "rolecall/commands/check.h"

namespace rolecall {

struct SplitResult {
  std::vector<Finding> faults;  // if there are any, the rest is empty
  std::string whole;
  std::string reads;   // empty if it would allow nothing
  std::string writes;  // likewise
  std::vector<std::string> remarks;
};

/// Splits the one path of `options`. `in_two`: the caller wants `reads` and `writes`, and not
/// `whole`. The output is parsed again and compared with the input. Throws `Error`.
SplitResult split_file(const ProjectOptions& options, const FileSystem& files, bool in_two);

struct Generated {
  std::string policy;
  std::vector<std::string> remarks;
};

/// Throws `Error`.
Generated generate_policy(const ResolvedSettings& settings);

}  // namespace rolecall
