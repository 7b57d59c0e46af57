#pragma once

#include <string>
#include <vector>

#include "rolecall/engine/check.h"

namespace rolecall {

struct Input {
  std::string path;
  bool named = false;  // by the user, not found in a folder
  bool is_link = false;
};

/// Whether an entry of a folder is to be left out.
using SkipTest = std::function<bool(std::string_view path, bool is_folder)>;

/// The files that may hold policies, sorted, each once. Throws `Error` for a path that is missing.
std::vector<Input> find_inputs(const std::vector<std::string>& paths, const SkipTest& skip,
                               std::vector<Skipped>& skipped);

/// The same for one folder, without its subfolders. Empty if it cannot be read.
std::vector<Input> list_folder(const std::string& folder, const SkipTest& skip);

/// With its final slash; empty for the working folder.
std::string_view folder_of(std::string_view path);

}  // namespace rolecall
