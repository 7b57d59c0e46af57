// Indexes the modules of a repository by the files that they read.

#include "module_index.h"

#include "rolecall/project/loader.h"

namespace rolecall {

void ModuleIndex::add_modules(Project& project, std::span<const Path> paths) {
  Discovery found = discover(project, files_, paths, Grouping::ByFolder);
  std::erase_if(found.units, [&](const UnitSpec& spec) {
    return !spec.is_module || !modules_.emplace(spec.path.folder_key()).second;
  });
  // A module that cannot be loaded proves nothing, and counts as reading no file.
  std::vector<std::set<Path>> read(found.units.size());
  Loader(project, files_, Purpose::Index).load_each(found, [&](size_t index, const Unit& unit) {
    for (const SourcePtr& source : unit.model.sources)
      read[index].insert(files_.target(source->path()));
  });
  for (size_t index = 0; index < read.size(); ++index) {
    for (const Path& file : read[index]) modules_by_file_.emplace(file, found.units[index].path);
  }
}

void ModuleIndex::add_repository(const Path& root) try {
  add_modules(project_, {&root, 1});
} catch (const Error&) {
  // Retry with no configuration. An invalid one elsewhere in the repository matters only if a
  // module under it reads a file to be fixed.
  ProjectOptions options = project_.options();
  options.no_config = true;
  Project unconfigured(std::move(options), files_);
  add_modules(unconfigured, {&root, 1});
}

std::vector<Path> ModuleIndex::of(const Path& file) {
  if (file == files_.standard_input()) return {};
  if (repositories_.emplace().second) add_modules(project_, project_.inputs());
  const Path repository = files_.repository_of(file.folder_key());
  if (repositories_.insert(repository).second) add_repository(repository);
  std::vector<Path> modules;
  for (auto [next, end] = modules_by_file_.equal_range(files_.target(file)); next != end; ++next)
    modules.push_back(next->second);
  return modules;
}

}  // namespace rolecall
