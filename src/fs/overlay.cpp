// Looks for each path in memory first, and then in the base file system. Folders are not stored:
// one exists in memory if a file lies below it.

#include "rolecall/fs/overlay.h"

#include <set>

#include "rolecall/text/strings.h"

namespace rolecall {

void Overlay::set(const Path& file, std::string text) {
  texts_[target(file).key()] = std::move(text);
}

FileKind Overlay::kind(const Path& path) const {
  const std::string key = target(path).key();
  if (texts_.contains(key)) return FileKind::File;
  const std::string folder = key.ends_with('/') ? key : key + "/";
  if (const auto next = texts_.lower_bound(folder);
      next != texts_.end() && next->first.starts_with(folder))
    return FileKind::Folder;
  return base_ == nullptr ? FileKind::Missing : base_->kind(path);
}

std::string Overlay::read(const Path& file, size_t most) const {
  if (const auto held = texts_.find(target(file).key()); held != texts_.end())
    return held->second.substr(0, most);
  if (base_ == nullptr)
    throw Unreadable(file.shown(), std::make_error_code(std::errc::no_such_file_or_directory));
  return base_->read(file, most);
}

std::vector<DirEntry> Overlay::list(const Path& folder) const {
  std::vector<DirEntry> entries = base_ == nullptr ? std::vector<DirEntry>() : base_->list(folder);
  std::set<std::string> names;
  for (const DirEntry& entry : entries) names.insert(entry.name);
  for (auto held = texts_.lower_bound(folder.key());
       held != texts_.end() && held->first.starts_with(folder.key()); ++held) {
    const std::string_view rest = std::string_view(held->first).substr(folder.key().size());
    if (const auto [name, is_new] = names.emplace(before(rest, "/")); is_new)
      entries.push_back({*name, rest.contains('/') ? FileKind::Folder : FileKind::File});
  }
  return entries;
}

std::optional<std::string> Overlay::link_text(const std::string& key) const {
  return base_ == nullptr ? std::nullopt : base_->link_text(key);
}

}  // namespace rolecall
