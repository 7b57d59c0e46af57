// Turns paths into units. A unit is what is loaded and checked together: a Terraform module, a
// template, a plan, or a loose policy file (one that no code attaches) with the rest of its role.

#pragma once

#include <span>

#include "rolecall/project/project.h"

namespace rolecall {

/// How loose policy files, which declare no role, are put into roles.
enum class Grouping : uint8_t {
  ByFolder,    // with matching files in its folder, or as the configuration's `roles` say
  ByFile,      // each file alone; used for standard input, which has no folder
  OneRole,     // all the named files are one role
  EachPolicy,  // each identity policy is a role
};

/// Describes one unit for `Loader::load`. It points into the `Project`, which must outlive it.
struct UnitSpec {
  Path path;  // for a Terraform module, any one of its files
  const ResolvedSettings* settings = nullptr;
  Path bound;  // see `Project::bound_of`
  Grouping grouping = Grouping::ByFolder;
  bool named = false;      // the user named the file, rather than a folder that holds it
  bool is_module = false;  // a Terraform module
  /// For a module, the files that the user asked about; empty if its whole folder was walked. Under
  /// `OneRole`, the role's other files.
  std::vector<Path> files;
  /// The user did not ask for this module. It is loaded only to check `files`, which it may read,
  /// as with `file("policy.json")`.
  bool on_behalf = false;
  /// The entry of the configuration's `roles` that lists the file, if any.
  const RoleSection* role = nullptr;
  /// A file that several entries list gets a unit for each. This is true for all but the first.
  bool is_repeat = false;
  Path variable_file;  // one more for a module, after those of `settings`
};

/// A file that may hold a policy but was not checked. The report lists it; the run does not fail.
struct Skipped {
  Path path;
  std::string reason;
};

struct Discovery {
  std::vector<UnitSpec> units;  // modules first
  std::vector<Skipped> skipped;
  std::vector<std::string> errors;  // files and folders that should be read, and cannot be
};

constexpr std::string_view kUnreadableAdvice =
    "; make it readable, or exclude it in .rolecall.yaml";

/// The unit of one file, or of the Terraform module that it belongs to, whether a walk would find
/// it or not. Nothing if the file or the module does not exist.
std::optional<UnitSpec> unit_at(Project& project, const FileSystem& files, const Path& file);

/// Finds the units for `paths`. `ByFolder` walks folders, and also adds the Terraform modules that
/// read the files. With the other groupings, each path is taken as it is, and a folder stands for
/// its Terraform module. `files` is the tree to look in, which may be a git revision. Throws
/// `Error`.
Discovery discover(Project& project, const FileSystem& files, std::span<const Path> paths,
                   Grouping grouping);

}  // namespace rolecall
