#pragma once

#include <string>
#include <vector>

#include "rolecall/engine/check.h"
#include "rolecall/fs/path.h"

namespace rolecall {

struct Input {
  std::string path;
  bool named = false;  // by the user, not found in a folder
  bool is_link = false;
};

constexpr std::string_view kUnreadableAdvice =
    "; make it readable, or exclude it in .rolecall.yaml";

/// Whether an entry of a folder is to be left out.
using SkipTest = std::function<bool(std::string_view path, bool is_folder)>;

/// The files that may hold policies, sorted, each once. A folder below `paths` that cannot be read
/// is added to `errors`. Throws `Error` for a path that is missing.
std::vector<Input> find_inputs(const std::vector<std::string>& paths, const SkipTest& skip,
                               std::vector<std::string>& errors);

/// The same for one folder, without its subfolders. Empty if there is no such folder. Throws
/// `Unreadable`.
std::vector<Input> list_folder(const std::string& folder, const SkipTest& skip);

}  // namespace rolecall
