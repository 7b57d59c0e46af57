// Opens the two sides of a comparison, and lists the files that differ: by asking git if both are
// versions of one folder, and otherwise by reading them.

#include "sides.h"

#include "rolecall/fs/walk.h"
#include "rolecall/import/import.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/registry.h"

namespace rolecall {
namespace {

/// One of the names OLD and NEW.
struct SideName {
  std::string text;
  std::optional<std::string> revision;
  std::unique_ptr<Revision> files;
  Path path;
};

Path as_root(const FileSystem& files, const Path& path) {
  return files.kind(path) == FileKind::Folder ? files.as_folder(path) : path;
}

SideName resolve_name(const std::string& text, const FileSystem& work_tree, Git& git) {
  SideName name{.text = text, .path = work_tree.argument(text)};
  if (text.empty()) throw Error("a path is empty; use . for the working folder");
  if (!text.contains(':') || text.starts_with('-') ||
      work_tree.kind(name.path) != FileKind::Missing) {
    if (work_tree.kind(name.path) == FileKind::Missing)
      work_tree.read(name.path, 1);  // throws, with the cause
    name.path = as_root(work_tree, name.path);
    return name;
  }
  name.revision = before(text, ":");
  git.require(*name.revision);
  name.files = std::make_unique<GitRevision>(git, *name.revision, work_tree);
  name.path = as_root(*name.files, name.files->named(after(text, ":")));
  return name;
}

/// Settles what a name means beside the other, and returns whether it is a folder. Throws `Error`
/// if it does not exist.
bool settle(SideName& own, const SideName& other, const FileSystem& work_tree) {
  if (!own.files) return work_tree.kind(own.path) == FileKind::Folder;
  // In `diff HEAD:. .`, both dots mean the same folder.
  if (own.text.ends_with(":.") && !other.revision && other.path == work_tree.working_folder())
    own.path = own.files->named("./");
  // git cannot list a folder of its index, but it can compare one with the work tree's.
  if (own.revision == "" && !other.revision && own.files->as_folder(own.path) == other.path) {
    own.path = own.files->counterpart(other.path);
    return true;
  }
  const FileKind kind = own.files->kind(own.path);
  if (kind == FileKind::Missing)
    throw Error(
        format_text("cannot read {}: it is no file, and git has no such path in that revision (a "
                    "path starts at the repository's root, or with ./ here)",
                    own.text));
  return kind == FileKind::Folder;
}

Changes changes_from_git(std::span<const Git::Change> listed, const Path& root) {
  Changes changes{.is_complete = true};
  for (const Git::Change& change : listed) {
    changes.keys.insert(root.key() + change.path);
    changes.has_link = changes.has_link || change.is_link || change.is_submodule;
    if (!change.renamed_from.empty())
      changes.new_keys[root.key() + change.renamed_from] = root.key() + change.path;
    if (change.is_submodule) add_unique(changes.submodules, root.key() + change.path);
  }
  return changes;
}

bool is_worth_comparing(std::string_view name) {
  return may_hold_policy(name) || may_give_access_unread(name);
}

bool have_same_text(const Side& a, const Path& in_a, const Side& b, const Path& in_b) try {
  return a.files().read_all(in_a) == b.files().read_all(in_b);
} catch (const Error&) {
  return false;  // its unit says why
}

}  // namespace

Side::Side(const FileSystem& work_tree, std::unique_ptr<Revision> revision, std::vector<Path> roots)
    : work_tree_(work_tree),
      revision_(std::move(revision)),
      roots_(std::move(roots)),
      with_shared_files_(&files()) {}

Path Side::counterpart(const Path& path, const Side& other) const {
  if (roots_[0] == other.roots_[0])
    return revision_ ? revision_->counterpart(path)
                     : work_tree_.path(path.relative_to(work_tree_.working_folder()));
  return files().path(path.relative_to(other.anchor()), anchor());
}

std::string Side::own_version(const std::string& spelling, const Side& other, Git& git) {
  if (spelling.empty() || spelling == "-") return spelling;
  const Path given = work_tree_.path(spelling);
  if (anchor() != other.anchor() && given.is_within(other.anchor()) && !given.is_within(anchor())) {
    const Path twin = counterpart(given, other);
    if (files().kind(twin) == FileKind::File) return twin.relative_to(work_tree_.working_folder());
  }
  if (!revision_ || files().kind(files().path(spelling)) != FileKind::Missing) return spelling;
  // A tracked file is newer than this revision. Any other is the same for both sides.
  if (git.object(":" + given.relative_to(repository_root(work_tree_)))) return "";
  with_shared_files_.set(files().path(spelling), work_tree_.read_all(given));
  return spelling;
}

void Side::open_project(ProjectOptions options, const Side& other, Git& git) {
  Settings& settings = options.settings;
  for (std::string* spelling : {&options.config, &settings.boundary})
    *spelling = own_version(*spelling, other, git);
  for (auto* list :
       {&settings.resources, &settings.scp, &settings.variable_files, &settings.workloads}) {
    for (std::string& spelling : *list) {
      if (list != &settings.workloads || names_profile_file(spelling))
        spelling = own_version(spelling, other, git);
    }
    std::erase(*list, "");
  }
  options.paths.clear();
  for (const Path& root : roots_) {
    const bool is_piped = root == work_tree_.standard_input();
    options.paths.push_back(is_piped ? "-" : "./" + root.relative_to(work_tree_.working_folder()));
  }
  project_ = std::make_unique<Project>(std::move(options), files_with_settings());
}

void Sides::open_base(const DiffOptions& options, const FileSystem& work_tree) {
  const std::string commit = git.merge_base(options.base);
  const Path root = repository_root(work_tree);
  const std::vector<Git::Change> listed = Git::changes(root, commit, std::nullopt);
  auto base = std::make_unique<RevertedWorkTree>(
      git, options.base == commit ? commit.substr(0, 10) : options.base, listed, work_tree);
  std::vector<Path> new_roots;
  std::vector<Path> old_roots;
  for (const std::string& spelling : options.project.paths) {
    Path path = work_tree.path(spelling);
    if (spelling.empty() ||
        (work_tree.kind(path) == FileKind::Missing && base->kind(path) == FileKind::Missing))
      throw Error(format_text("neither the working tree nor {} has the path \"{}\"", options.base,
                              spelling));
    path =
        work_tree.kind(path) == FileKind::Missing ? as_root(*base, path) : as_root(work_tree, path);
    if (!path.is_within(root)) throw Error(format_text("{} lies outside the repository", spelling));
    new_roots.push_back(path);
  }
  if (new_roots.empty()) new_roots.push_back(work_tree.working_folder());
  old_roots.reserve(new_roots.size());
  for (const Path& path : new_roots) old_roots.push_back(base->counterpart(path));
  old_side = std::make_unique<Side>(work_tree, std::move(base), std::move(old_roots));
  new_side = std::make_unique<Side>(work_tree, nullptr, std::move(new_roots));
  changes = changes_from_git(listed, root);
}

void Sides::open_named(const std::vector<std::string>& names, const FileSystem& work_tree) {
  if (names.size() != 2)
    throw Error("diff takes OLD and NEW, or --base REV (--help lists the options)");
  std::array sides = {resolve_name(names[0], work_tree, git),
                      resolve_name(names[1], work_tree, git)};
  const Path root = repository_root(work_tree);
  const std::array are_folders = {settle(sides[0], sides[1], work_tree),
                                  settle(sides[1], sides[0], work_tree)};
  const bool are_trees = are_folders[0] && are_folders[1];
  const bool is_one_folder =
      are_trees && sides[0].path == sides[1].path && (sides[0].revision || sides[1].revision);
  if (is_one_folder) {
    SideName& committed = sides[sides[0].revision ? 0 : 1];
    const std::string from = committed.revision.value_or("");
    const std::optional<std::string> to = sides[sides[0].revision ? 1 : 0].revision;
    const std::vector<Git::Change> listed = Git::changes(root, from, to);
    if (!to) committed.files = std::make_unique<RevertedWorkTree>(git, from, listed, work_tree);
    changes = changes_from_git(listed, root);
  }
  old_side =
      std::make_unique<Side>(work_tree, std::move(sides[0].files), std::vector{sides[0].path});
  new_side =
      std::make_unique<Side>(work_tree, std::move(sides[1].files), std::vector{sides[1].path});
  if (are_trees && !is_one_folder) changes.emplace();
}

void Sides::find_changes_by_reading(Changes& found) const {
  std::set<Path> paths;
  for (Side* side : {old_side.get(), new_side.get()}) {
    GitIgnore ignore(side->files());
    const WalkFilter filter{is_worth_comparing, [&](const Path& entry, bool is_folder) {
                              return ignore.ignores(entry, is_folder);
                            }};
    std::vector<std::string> errors;
    for (const FoundFile& file : walk(side->files(), side->roots()[0], filter, errors))
      paths.insert(side == new_side.get() ? file.path
                                          : new_side->counterpart(file.path, *old_side));
    if (!errors.empty()) throw Error(errors[0]);
  }
  for (const Path& path : paths) {
    if (!have_same_text(*old_side, old_side->counterpart(path, *new_side), *new_side, path))
      found.keys.insert(path.key());
  }
}

Sides::Sides(const DiffOptions& options, const FileSystem& work_tree) {
  if (options.base.empty()) {
    open_named(options.project.paths, work_tree);
  } else {
    open_base(options, work_tree);
  }
  old_side->open_project(options.project, *new_side, git);
  new_side->open_project(options.project, *old_side, git);
  if (changes && !changes->is_complete) find_changes_by_reading(*changes);
}

bool Changes::may_include(std::string_view key, const Path& root) const {
  if (keys.contains(key)) return true;
  return !is_complete &&
         (!key.starts_with(root.key()) || !is_worth_comparing(after_last(key, '/')));
}

}  // namespace rolecall
