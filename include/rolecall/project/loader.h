// The one way from a unit's files to its model. Every command uses it, on any file system.

#pragma once

#include <mutex>

#include "rolecall/import/import.h"
#include "rolecall/project/discover.h"

namespace rolecall {

/// A loaded unit. Its model owns all the memory that it views, but for its settings.
struct Unit {
  Model model;
  Imported imported;               // of the spec's own file
  std::vector<Path> policy_files;  // that a module loads, and that hold a policy or a fault

  /// Whether there is nothing in it for a rule to look at.
  bool is_empty() const;
  /// Each file of a loose role brings the whole role. This is true for one of them only.
  bool leads(const Role& role) const;
  /// Throws `Error` if the file was skipped, or does not parse.
  void require_parsed() const;
  /// The same, and also if any policy does not parse or breaks IAM's grammar.
  void require_sound() const;
};

/// The proof of a change takes more of a unit's code into account than a check does.
enum class Purpose : uint8_t { Check, Proof };

struct LooseFile;

/// Threads may share it. The project and the file system must outlive it.
class Loader {
 public:
  Loader(Project& project, const FileSystem& files, Purpose purpose = Purpose::Check)
      : project_(project), files_(files), purpose_(purpose) {}

  /// A loose file does not see its neighbours here; `load_each` supplies them. Throws `Error`.
  Unit load(const UnitSpec& spec);

  using Visit = std::function<void(size_t index, const Unit& unit)>;
  /// Loads the units in parallel, visits each, and drops it, so memory does not grow with their
  /// number. A file that a module has judged is not visited again. What cannot be loaded, or makes
  /// `visit` throw `Error`, is added to the discovery's errors or skipped files.
  void load_each(Discovery& found, const Visit& visit);

 private:
  class Schedule;

  /// Null if a walk found the file, its extension is unknown, and its first KiB does not look like
  /// a policy.
  SourcePtr read(const Path& path, bool named) const;
  /// Nothing if the file must wait for its neighbours; `loose` then holds what to try again with.
  std::optional<Unit> load(const UnitSpec& spec, const SourcePtr& source, LooseFile& loose);
  void complete_declared(const UnitSpec& spec, Model& model);
  const std::vector<Path>& manifests_beside(const UnitSpec& spec);

  Project& project_;
  const FileSystem& files_;
  Purpose purpose_;
  std::mutex lock_;  // for the project, and the next member
  std::map<std::string, std::vector<Path>, std::less<>> manifests_;  // by folder
};

/// The unit that these paths stand for, under `Grouping::OneRole` or `EachPolicy`. Throws `Error`.
Unit load_one(Project& project, const FileSystem& files, std::span<const Path> paths,
              Grouping grouping, Purpose purpose = Purpose::Check);

}  // namespace rolecall
