// What an importer may use besides the file that it is given: other files in the repository, the
// AWS location, and the user's variables.

#pragma once

#include <span>
#include <unordered_map>

#include "rolecall/fs/file_system.h"
#include "rolecall/model/resource.h"

namespace rolecall {

/// A file system with nothing in it.
const FileSystem& no_files();

/// Turns on the exact evaluation that `diff` needs, and carries what must agree between the two
/// sides of one unit. In an exact evaluation nothing is approximated: each unknown's symbol holds a
/// hash of all that it depends on, so equal symbols stand for equal values.
struct Comparing {
  /// The passes come in this order. The first only fills `inputs` and `variables`, and leaves the
  /// model empty.
  enum class Pass : uint8_t { ListInputs, NewSide, OldSide };

  Pass pass = Pass::NewSide;
  /// Each file and folder that the unit has looked for, whether it exists or not. FOLDER/**
  /// stands for all that lies below a folder.
  std::vector<Path> inputs;
  std::vector<std::string> variables;  // those that a Terraform module declares
  /// The symbol for each hash, so that one value has one name on both sides.
  std::unordered_map<size_t, std::string> symbols;
  /// The new side's `moved` blocks, as old and new addresses. The old side's resources follow them.
  std::vector<std::pair<std::string, std::string>> moves;
};

struct Workspace {
  const FileSystem& files = no_files();
  Path bound;  // nothing outside this folder is read
  AwsLocation location;
  std::span<const std::string> variables;     // from --var, as NAME=VALUE
  std::span<const SourcePtr> variable_files;  // from --var-file
  bool for_proof = false;                     // set when verifying a fix: also fill `Model::picks`
  Comparing* comparing = nullptr;             // set for `diff`: also fill `Model::holders`

  /// Null if the file is missing, or out of bounds. Throws `Error` if it cannot be read.
  SourcePtr read(const Path& file) const;
  /// Like `read`, for a path that is written in the file `from` and is relative to its folder.
  SourcePtr read_beside(const Source& from, std::string_view path) const {
    return read(files.path(path, from.path().folder()));
  }
  /// The files in a folder that may hold a policy, sorted. Throws `Unreadable`.
  std::vector<Path> list(const Path& folder) const;
  /// Every file in and below a folder, sorted. Throws `Unreadable`.
  std::vector<Path> list_below(const Path& folder) const;
};

}  // namespace rolecall
