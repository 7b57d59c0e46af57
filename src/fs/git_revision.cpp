// Reads a revision's files, folders and links from git's blobs and trees.

#include "rolecall/fs/revision.h"
#include "rolecall/text/strings.h"

namespace rolecall {

Path repository_root(const FileSystem& work_tree) {
  const Path root = work_tree.repository_of(work_tree.working_folder().key());
  return root ? root : work_tree.working_folder();
}

Revision::Revision(const std::string& label, const FileSystem& work_tree)
    : FileSystem({label + ":" + work_tree.working_folder().relative_to(repository_root(work_tree)),
                  work_tree.working_folder().key()}),
      root_(label + ":", repository_root(work_tree).key()) {}

Path Revision::named(std::string_view path) const {
  const std::string_view first = before(path, "/");
  const bool from_here = path != "." && (first == "." || first == "..");
  return this->path(path, from_here ? working_folder() : root_);
}

std::string Revision::shown_for(const Path& path, bool /*absolute*/) const {
  return root_.shown() + path.relative_to(root_);
}

std::optional<Git::Object> GitRevision::object_at(std::string_view key) const {
  if (!key.starts_with(root().key())) return std::nullopt;
  return git_.object(root().shown() + std::string(key.substr(root().key().size())));
}

const std::map<std::string, DirEntry, std::less<>>& GitRevision::tree_at(
    std::string_view folder_key) const {
  const std::scoped_lock guard(trees_lock_);
  const auto [known, is_new] = trees_.try_emplace(std::string(folder_key));
  const std::optional<Git::Object> tree = is_new ? object_at(folder_key) : std::nullopt;
  if (!tree || !tree->is_tree) return known->second;
  // Each entry is "MODE NAME", a NUL, and an object's id in binary.
  for (std::string_view rest = tree->content; !rest.empty();) {
    const std::string_view head = before(rest, std::string_view("\0", 1));
    const std::string_view mode = before(head, " ");
    const std::string name(after(head, " "));
    // A submodule counts as a folder with nothing in it, as in a fresh clone.
    const bool is_folder = mode == "40000" || mode == "160000";
    known->second[name] = {name, is_folder ? FileKind::Folder : FileKind::File, mode == "120000"};
    rest.remove_prefix(std::min(rest.size(), head.size() + 1 + (tree->id.size() / 2)));
  }
  return known->second;
}

FileKind GitRevision::kind(const Path& path) const {
  const Path real = target(path);
  if (real == root().child(".git")) return FileKind::Folder;
  const auto& tree = tree_at(real.folder_key());
  if (const auto entry = tree.find(real.name()); entry != tree.end()) return entry->second.kind;
  if (real.name().empty()) return tree.empty() ? FileKind::Missing : FileKind::Folder;
  // An empty revision, as in :path, means git's index, which has files but no trees to list.
  return tree.empty() && object_at(real.key()) ? FileKind::File : FileKind::Missing;
}

std::string GitRevision::read(const Path& file, size_t most) const {
  std::optional<Git::Object> blob = object_at(target(file).key());
  if (!blob || blob->is_tree)
    throw Unreadable(file.shown(), std::make_error_code(std::errc::no_such_file_or_directory));
  blob->content.resize(std::min(most, blob->content.size()));
  return std::move(blob->content);
}

std::vector<DirEntry> GitRevision::list(const Path& folder) const {
  std::vector<DirEntry> entries;
  for (const auto& [name, entry] : tree_at(folder.key())) {
    entries.push_back(entry);
    if (entry.is_link) entries.back().kind = kind(folder.child(name));
  }
  return entries;
}

std::optional<std::string> GitRevision::link_text(const std::string& key) const {
  const auto& tree = tree_at(folder_of(key));
  const auto entry = tree.find(after_last(key, '/'));
  const std::optional<Git::Object> blob =
      entry != tree.end() && entry->second.is_link ? object_at(key) : std::nullopt;
  return blob ? std::optional(blob->content) : std::nullopt;
}

}  // namespace rolecall
