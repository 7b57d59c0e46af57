#include "bounds.h"

#include <filesystem>

#include "rolecall/engine/repository.h"
#include "rolecall/fs/disk.h"
#include "rolecall/text/error.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "walk.h"

namespace rolecall {
namespace {

/// With a final slash.
std::string real_folder(const std::string& path) {
  const std::string real = real_path(path);
  return real.ends_with('/') ? real : real + "/";
}

bool is_within(const std::string& bound, const std::string& real) {
  return real.starts_with(bound) && !has(std::string_view(real).substr(bound.size() - 1), "/.git/");
}

}  // namespace

std::string Bounds::bound_of(const std::string& folder) const {
  if (std::string repository = repository_of(folder); !repository.empty()) return repository;
  std::string bound = real_folder(folder);
  const auto widen = [&](const std::string& path) {
    const std::string named = real_folder(path);
    if (named.size() > 1 && bound.starts_with(named)) bound = named;
  };
  widen(".");
  std::ranges::for_each(named_, widen);
  return bound;
}

bool Bounds::allow(const std::string& from, const std::string& target) {
  const std::string real = real_folder(target);
  const std::scoped_lock guard(lock_);
  const auto [bound, is_new] = bounds_.try_emplace(std::string(folder_of(from)));
  if (is_new) bound->second = bound_of(bound->first);
  return is_within(bound->second, real);
}

std::string repository_of(const std::string& folder) {
  for (std::string above = real_folder(folder); above.size() > 1;
       above = folder_of(above.substr(0, above.size() - 1))) {
    if (is_repository_root(above)) return above;
  }
  return {};
}

void refuse_link_out_of_repository(const std::string& path) {
  std::filesystem::path step;
  for (const std::filesystem::path& part : std::filesystem::path(path)) {
    std::error_code ignored;
    step /= part;
    if (!std::filesystem::is_symlink(step, ignored)) continue;
    const std::string repository = repository_of(step.parent_path());
    if (!repository.empty() && !is_within(repository, real_folder(step)))
      throw Error(say("{} is a link that leads out of its repository; name the real path instead",
                      step.string()));
  }
}

}  // namespace rolecall
