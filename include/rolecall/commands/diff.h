// `rolecall diff`: the access that is gained and lost between two versions of a policy, a template,
// a module or a whole tree. The result owns all its text, which may hold symbols.

#pragma once

#include "rolecall/eval/compare.h"
#include "rolecall/project/options.h"

namespace rolecall {

/// A line of a file, as reports show it.
struct Place {
  std::string path;
  uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
};

/// Access that one side has and the other lacks: some actions, or else an assignment.
struct AccessChange {
  std::vector<std::string> actions;  // sorted
  /// For actions, on what terms the side that has them allows them. Otherwise the assignment, such
  /// as "is in group admins".
  std::string terms;
  Place place;
  std::string otherwise;  // how the other side stops the actions
  std::string example;
  std::vector<Request> witnesses;
};

/// Calls of a workload that were allowed and are now denied, all with one effect.
struct Breakage {
  std::string workload;
  std::vector<std::string> actions;
  std::string effect;
};

/// What changes for one role, user, group or resource.
struct HolderChange {
  std::string name;
  std::string unit;  // its file or its module's folder
  std::vector<std::string> workloads;
  std::vector<AccessChange> gained;
  std::vector<AccessChange> lost;
  std::vector<Breakage> breakages;
  std::vector<std::string> dangers;  // what the gains let it do
};

/// Something that changes and could not be compared.
struct Doubt {
  Place place;
  std::string reason;
  bool may_gain = true;
  bool may_lose = true;

  auto operator<=>(const Doubt&) const = default;
};

struct Difference {
  std::vector<HolderChange> holders;
  std::vector<Doubt> doubts;

  /// `Equal` and `Narrower` prove that nothing is gained. With `Narrower`, a loss may be in doubt.
  Relation relation() const;
  bool has_gains() const;
  bool has_losses() const;
};

struct DiffOptions {
  /// Its paths are OLD and NEW: each a file, a folder, or `REV:path` in git. With `base`, they are
  /// any number of paths in the work tree.
  ProjectOptions project;
  std::string base;  // compare the work tree with its merge base with this revision
};

/// Throws `Error`.
Difference diff(const DiffOptions& options, const FileSystem& files);

}  // namespace rolecall
