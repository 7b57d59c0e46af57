// Answers from git for the paths that changed since a revision, and from the work tree for all
// others.

#include <set>

#include "rolecall/fs/revision.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

using Was = Git::Change::Was;

/// The path to give the work tree, which opens files by the form that is shown.
Path on_disk(const Path& path) { return Path::of_text(path.key()); }

}  // namespace

RevertedWorkTree::RevertedWorkTree(Git& git, const std::string& label,
                                   std::span<const Git::Change> changes,
                                   const FileSystem& work_tree)
    : Revision(label, work_tree), git_(git), work_tree_(work_tree) {
  // A file that was removed from the index but is still there is listed again, as untracked.
  for (const Git::Change& change : changes)
    changes_.try_emplace(root().key() + change.path, change);
}

const Git::Change* RevertedWorkTree::change_at(std::string_view key) const {
  const auto found = changes_.find(key);
  return found == changes_.end() ? nullptr : &found->second;
}

std::vector<std::string> RevertedWorkTree::changed_names_in(std::string_view folder_key) const {
  std::vector<std::string> names;
  for (auto next = changes_.lower_bound(folder_key);
       next != changes_.end() && next->first.starts_with(folder_key); ++next) {
    if (next->second.was != Was::Missing)
      names.emplace_back(before(std::string_view(next->first).substr(folder_key.size()), "/"));
  }
  return names;
}

bool RevertedWorkTree::is_below_change(std::string_view key) const {
  for (std::string_view folder = folder_of(key); folder.size() > root().key().size();
       folder = parent_of(folder)) {
    if (change_at(folder.substr(0, folder.size() - 1)) != nullptr) return true;
  }
  return false;
}

FileKind RevertedWorkTree::kind(const Path& path) const {
  const Path real = target(path);
  const std::string& key = real.key();
  const Git::Change* change = change_at(key);
  if (change != nullptr && change->was != Was::Missing)
    return change->was == Was::Submodule ? FileKind::Folder : FileKind::File;
  if (!changed_names_in(key.ends_with('/') ? key : key + "/").empty()) return FileKind::Folder;
  return change != nullptr || is_below_change(key) ? FileKind::Missing
                                                   : work_tree_.kind(on_disk(real));
}

std::string RevertedWorkTree::read(const Path& file, size_t most) const {
  const Path real = target(file);
  const Git::Change* change = change_at(real.key());
  if (change == nullptr && !is_below_change(real.key()))
    return work_tree_.read(on_disk(real), most);
  const std::optional<Git::Object> blob =
      change != nullptr && change->was == Was::File ? git_.object(change->old_id) : std::nullopt;
  if (!blob)
    throw Unreadable(file.shown(), std::make_error_code(std::errc::no_such_file_or_directory));
  return blob->content.substr(0, most);
}

std::vector<DirEntry> RevertedWorkTree::list(const Path& folder) const {
  std::vector<DirEntry> entries;
  if (!is_below_change(folder.key())) entries = work_tree_.list(on_disk(folder));
  std::set<std::string> to_redo = {std::from_range, changed_names_in(folder.key())};
  for (const DirEntry& entry : entries) {
    if (entry.is_link || change_at(folder.key() + entry.name) != nullptr)
      to_redo.insert(entry.name);
  }
  std::erase_if(entries, [&](const DirEntry& entry) { return to_redo.contains(entry.name); });
  for (const std::string& name : to_redo) {
    const Path path = folder.child(name);
    const DirEntry entry{name, kind(path), link_text(path.key()).has_value()};
    if (entry.kind != FileKind::Missing || entry.is_link) entries.push_back(entry);
  }
  return entries;
}

std::optional<std::string> RevertedWorkTree::link_text(const std::string& key) const {
  const Git::Change* change = change_at(key);
  if (change == nullptr) return is_below_change(key) ? std::nullopt : work_tree_.link_text(key);
  const std::optional<Git::Object> blob =
      change->was == Was::Link ? git_.object(change->old_id) : std::nullopt;
  return blob ? std::optional(blob->content) : std::nullopt;
}

}  // namespace rolecall
