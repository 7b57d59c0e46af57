// Turns paths into units. A unit is what is loaded and checked as one: a Terraform module, a
// template, a plan, or a loose policy file with the other files of its role.

#pragma once

#include <span>

#include "rolecall/project/project.h"

namespace rolecall {

/// How loose policy files, which declare no role, are put into roles.
enum class Grouping : uint8_t {
  ByFolder,    // with the neighbours that fit, or as the configuration's `roles` say
  ByFile,      // by the file's own policies alone, as standard input has no neighbours
  OneRole,     // all the named files are one role
  EachPolicy,  // each identity policy is a role
};

/// All that `Loader::load` needs to know. It points into the `Project`.
struct UnitSpec {
  Path path;  // of a Terraform module, any one of its files
  const ResolvedSettings* settings = nullptr;
  Path bound;  // see `Project::bound_of`
  Grouping grouping = Grouping::ByFolder;
  bool named = false;  // by the user, and not found by a walk
  bool is_module = false;
  /// Of a module, the files that were asked for; none if its folder was walked. Under `OneRole`,
  /// the role's other files.
  std::vector<Path> files;
  /// The module was not asked for. It is loaded only to judge `files`, which it may read.
  bool on_behalf = false;
  const RoleSection* role = nullptr;  // that the configuration puts the file in
  bool is_repeat = false;             // a file in several such roles is a unit for each
};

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

/// `ByFolder` walks folders, and adds the modules that read the files. With the other groupings,
/// each path is taken as it is, and a folder stands for its Terraform module. `files` is the tree
/// to look in, which may be a git revision. Throws `Error`.
Discovery discover(Project& project, const FileSystem& files, std::span<const Path> paths,
                   Grouping grouping);

}  // namespace rolecall
