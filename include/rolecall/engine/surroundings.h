#pragma once

// What the user says about a policy beyond the files that are checked.

#include <string>
#include <vector>

#include "rolecall/workload/setting.h"

namespace rolecall {

struct Facts {
  WorkloadOptions workload;
  std::vector<std::string> resources;
  std::string boundary;
  std::vector<std::string> scp;
  std::vector<std::string> variables;  // NAME=VALUE
  std::vector<std::string> variable_files;

  /// Takes from `other` what is still empty.
  void fill_from(const Facts& other);
};

/// Whether one of `files` is the file `path`, however either is spelt.
bool names_file(const std::vector<std::string>& files, const std::string& path);

/// `Facts` with their files read. Threads may share it.
class Surroundings {
 public:
  /// Throws `Error`.
  explicit Surroundings(Facts facts);

  const WorkloadOptions& options() const { return facts_.workload; }
  const Facts& facts() const { return facts_; }
  const Layers& limits() const { return limits_; }

  /// Adds a role of `policies` to `estate`, with the boundary, SCPs and resources that were given.
  Role& add_role(Estate& estate, const Policies& policies) const;

  /// Gives the same to the roles that an estate declares, where they have none of their own.
  void surround(Estate& estate) const;
  const std::vector<SourcePtr>& variable_files() const { return variable_files_; }

  /// Whether `path` is one of the given files, which play that part only.
  bool is_given(const std::string& path) const { return names_file(given_paths_, path); }

 private:
  Facts facts_;
  Estate given_;
  Layers limits_;
  std::vector<SourcePtr> variable_files_;
  std::vector<std::string> given_paths_;
};

/// Loose files as one role, whose policies must be free of faults; or the roles that one template
/// or module declares. Throws `Error`.
Estate load_role(const std::vector<std::string>& paths, const Surroundings& surroundings);

}  // namespace rolecall
