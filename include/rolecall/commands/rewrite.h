// `rolecall split` and `rolecall generate`. Each returns policy text, and remarks for the user.

#pragma once

#include "rolecall/commands/check.h"

namespace rolecall {

struct SplitResult {
  std::vector<Finding> faults;  // errors in the input; if there are any, the rest is empty
  std::string whole;            // one policy, or the edited file, with reads and writes apart
  std::string reads;            // a policy of the reads alone; empty if it would allow nothing
  std::string writes;           // likewise for the writes
  std::vector<std::string> remarks;
};

/// Splits the policy at the one path of `options` into read and write statements. With `in_two`, it
/// fills `reads` and `writes` instead of `whole`. The output is verified by parsing it again and
/// comparing it with the input. Throws `Error`.
SplitResult split_file(const ProjectOptions& options, const FileSystem& files, bool in_two);

struct Generated {
  std::string policy;
  std::vector<std::string> remarks;
};

/// The least-privilege policy for the workloads and cluster that `settings` name. Throws `Error`.
Generated generate_policy(const ResolvedSettings& settings);

}  // namespace rolecall
