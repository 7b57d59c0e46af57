// Resolves written paths and symbolic links to keys, in the same way for every file system.

#include "rolecall/fs/file_system.h"

#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/utf16.h"

namespace rolecall {
namespace {

constexpr int kMostLinks = 40;  // as in Linux
/// What a chain of more than `kMostLinks` links resolves to. It lies outside every repository, and
/// has nothing to read.
constexpr std::string_view kNowhere = "/dev/null/";

bool names_folder(std::string_view spelling) {
  const std::string_view name = after_last(spelling, '/');
  return name.empty() || name == "." || name == "..";
}

}  // namespace

Unreadable::Unreadable(const std::string& path, std::error_code cause)
    : Error(format_text("cannot read {}: {}", path.empty() ? "." : path, cause.message())) {}

std::string FileSystem::read_start(const Path& file, size_t bytes) const {
  const std::string text = read(file, bytes);
  return has_utf16_mark(text) ? Utf16Decoder().decode(text) : text;
}

std::optional<std::string> FileSystem::known_link(const std::string& key) const {
  const std::scoped_lock guard(lock_);
  if (const auto known = links_.find(key); known != links_.end()) return known->second;
  return links_.emplace(key, link_text(key)).first->second;
}

std::string FileSystem::follow(std::string from, std::string_view steps, int& links_left) const {
  if (steps.starts_with('/')) from = "/";
  for (const std::string_view step : split(steps, '/')) {
    if (step == "..") from.resize(parent_of(from).size());
    if (names_folder(step)) continue;
    const std::optional<std::string> link = known_link(from + std::string(step));
    if (link && --links_left < 0) return std::string(kNowhere);
    from = link ? follow(from, *link, links_left) : from.append(step).append("/");
  }
  return from;
}

Path FileSystem::path(std::string_view spelling, const Path& base) const {
  const std::string_view name = names_folder(spelling) ? "" : after_last(spelling, '/');
  const std::string_view steps = spelling.substr(0, spelling.size() - name.size());
  int links_left = kMostLinks;
  std::string key = follow(base.key(), steps, links_left).append(name);

  std::string shown = spelling.starts_with('/') ? "/" : base.shown();
  for (const std::string_view step : split(steps, '/')) {
    if (step == "..") return {shown_for(Path::of_text(key), shown.starts_with('/')), key};
    if (!names_folder(step)) shown.append(step).append("/");
  }
  return {shown.append(name), std::move(key)};
}

Path FileSystem::folder(std::string_view spelling, const Path& base) const {
  return spelling.empty() ? base : path(std::string(spelling) + "/", base);
}

std::string FileSystem::shown_for(const Path& path, bool absolute) const {
  return absolute ? path.key() : path.relative_to(working_folder_);
}

Path FileSystem::target(const Path& path) const {
  if (path.name().empty() || !known_link(path.key())) return path;
  int links_left = kMostLinks;
  std::string key = follow(std::string(path.folder_key()), path.name(), links_left);
  key.pop_back();
  return {shown_for(Path::of_text(key), path.shown().starts_with('/')), key};
}

Path FileSystem::repository_of(std::string_view folder_key) const {
  {
    const std::scoped_lock guard(lock_);
    if (const auto known = repositories_.find(folder_key); known != repositories_.end())
      return known->second;
  }
  const Path here = Path::of_text(std::string(folder_key));
  Path root;
  if (folder_key.size() > 1) {
    root = kind(here.child(".git")) != FileKind::Missing ? Path(shown_for(here, false), here.key())
                                                         : repository_of(parent_of(folder_key));
  }
  const std::scoped_lock guard(lock_);
  return repositories_[here.key()] = root;
}

}  // namespace rolecall
