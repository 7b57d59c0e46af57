// Builds a unit's model from its files. Every command loads units through this, whether from the
// disk, an overlay or a git revision.

#pragma once

#include <mutex>

#include "rolecall/import/import.h"
#include "rolecall/project/discover.h"

namespace rolecall {

/// A loaded unit. Its model owns all the memory that it points into, except the settings.
struct Unit {
  Model model;
  /// The result of importing the unit's main file.
  Imported imported;
  /// For a module, the non-Terraform files that it loads and that hold a policy or an error.
  std::vector<Path> policy_files;

  /// Whether there is nothing in it for a rule to look at.
  bool is_empty() const;
  /// Whether this unit is the one that counts and reports `role`. A role made of several loose
  /// files is loaded once for each of them, and only the unit of its primary policy returns true.
  bool is_primary_file_of(const Role& role) const;
  /// Throws `Error` if the file was skipped, or does not parse.
  void require_parsed() const;
  /// The same, and also if any policy does not parse or breaks IAM's grammar.
  void require_sound() const;
};

/// Why a unit is loaded, which decides how much of it is worked out.
enum class Purpose : uint8_t {
  Check,
  /// Proving a fix or a split safe. Also records what the code picks from lists by position.
  Proof,
  /// Finding the files that a module reads. Evaluates as `Proof` does, but binds no workload.
  Index,
};

struct LooseFile;

/// Loads units. Threads may share it. The project and the file system must outlive it.
class Loader {
 public:
  Loader(Project& project, const FileSystem& files, Purpose purpose = Purpose::Check)
      : project_(project), files_(files), purpose_(purpose) {}

  /// Loads one unit. Unlike `load_each`, it does not group a loose policy with the other files in
  /// its folder. Throws `Error`.
  Unit load(const UnitSpec& spec);

  /// Loads one side of a unit for `diff`, in an exact evaluation and with no workloads. A file that
  /// cannot be read becomes a gap, unless the user named it. Throws `Error`.
  Unit load_exactly(const UnitSpec& spec, Comparing& comparing) const;
  /// Forms the roles of a unit from `load_exactly`, and binds their workloads.
  void add_workloads(const UnitSpec& spec, Unit& unit) const;

  using Visit = std::function<void(size_t index, const Unit& unit)>;
  /// Loads the units in parallel, visits each, and frees it, so memory does not grow with their
  /// number. A policy file that was checked as part of a module is not visited again. A unit that
  /// cannot be loaded, or makes `visit` throw `Error`, is added to `found`'s errors or skipped
  /// files.
  void load_each(Discovery& found, const Visit& visit);

 private:
  class Schedule;

  /// Reads a file. Returns null if a walk found it, its extension is unknown, and its first KiB
  /// does not look like a policy.
  SourcePtr read(const Path& path, bool named) const;
  /// Returns nothing if the file's role depends on the other files in its folder, which are not
  /// summarised yet. `loose` then holds what is needed to try again.
  std::optional<Unit> load(const UnitSpec& spec, const SourcePtr& source, LooseFile& loose);
  /// Adds the nearby Kubernetes manifests and the user's settings to a module, template or plan.
  void complete_declared(const UnitSpec& spec, Model& model);
  /// The Kubernetes manifests in the unit's folder.
  const std::vector<Path>& manifests_beside(const UnitSpec& spec);

  Project& project_;
  const FileSystem& files_;
  Purpose purpose_;
  std::mutex lock_;  // guards `project_` and `manifests_`
  std::map<std::string, std::vector<Path>, std::less<>> manifests_;  // by folder
};

/// Discovers and loads the one unit that `paths` stand for. `grouping` is `OneRole` or
/// `EachPolicy`. Throws `Error`.
Unit load_one(Project& project, const FileSystem& files, std::span<const Path> paths,
              Grouping grouping, Purpose purpose = Purpose::Check);

}  // namespace rolecall
