#include "rolecall/engine/repository.h"

#include <filesystem>

namespace rolecall {

namespace fs = std::filesystem;

bool is_repository_root(const std::string& folder) {
  std::error_code ignored;
  return fs::exists(fs::path(folder) / ".git", ignored);
}

const std::string& RepositoryPaths::root_of(const std::string& folder) {
  const auto [entry, is_new] = roots_.try_emplace(folder);
  const std::string parent = fs::path(folder).parent_path();
  if (is_new && is_repository_root(folder)) {
    entry->second = folder;
  } else if (is_new && parent != folder) {
    entry->second = root_of(parent);
  }
  return entry->second;
}

const std::string& RepositoryPaths::from_root(const std::string& path) {
  const auto [entry, is_new] = paths_.try_emplace(path, path);
  if (!is_new) return entry->second;
  std::error_code error;
  const fs::path here = fs::current_path(error);
  const fs::path real = fs::weakly_canonical(here / path, error);
  if (error) return entry->second;
  // A submodule's files are known by their path in the repository that is being worked in.
  for (const std::string& base : {root_of(here), root_of(real.parent_path()), here.string()}) {
    const fs::path relative = real.lexically_relative(base);
    if (!relative.empty() && *relative.begin() != "..")
      return entry->second = relative.generic_string();
  }
  return entry->second = real.generic_string();
}

}  // namespace rolecall
