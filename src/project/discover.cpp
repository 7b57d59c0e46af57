// Walks the paths of a run, makes one unit of each Terraform folder and of each other file, and
// finds the modules that read those files.

#include "rolecall/project/discover.h"

#include "rolecall/fs/repository.h"
#include "rolecall/fs/walk.h"
#include "rolecall/import/import.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// How many folders to search, from a file's own upwards, for a Terraform module that reads it.
constexpr int kReaderLevels = 3;

UnitSpec spec_for(Project& project, const Path& path, const ResolvedSettings& settings) {
  return {.path = path,
          .settings = &settings,
          .bound = project.bound_of(path),
          .is_module = is_terraform_code(path.name())};
}

/// Discovery for `Grouping::ByFolder`.
class TreeSearch {
 public:
  TreeSearch(Project& project, const FileSystem& files) : project_(project), files_(files) {}

  Discovery run(std::span<const Path> paths) && {
    std::vector<Input> inputs;
    for (const Path& path : paths) add_inputs(path, inputs);
    std::ranges::sort(inputs, [](const Input& a, const Input& b) {
      return std::tie(a.file.path, a.root) < std::tie(b.file.path, b.root);
    });
    const auto path_of = [](const Input& input) -> const Path& { return input.file.path; };
    inputs.erase(std::ranges::unique(inputs, {}, path_of).begin(), inputs.end());

    found_.units.reserve(inputs.size());
    for (const Input& input : inputs) add(input);
    std::vector<UnitSpec> modules;
    modules.reserve(modules_.size());
    for (auto& [folder, spec] : modules_) modules.push_back(std::move(spec));
    found_.units.insert(found_.units.begin(), modules.begin(), modules.end());
    return std::move(found_);
  }

 private:
  struct Input {
    FoundFile file;
    Path root;  // the folder whose walk found it; none if it was named
  };

  void add_inputs(const Path& path, std::vector<Input>& inputs) {
    const FileKind kind = files_.kind(path);
    if (kind == FileKind::Missing) files_.read(path, 1);  // throws, with the cause
    if (kind != FileKind::Folder) {
      inputs.push_back({{path}});
      return;
    }
    const Path root = files_.as_folder(path);
    const WalkFilter filter{may_hold_policy, [&](const Path& entry, bool is_folder) {
                              return project_.is_left_out(entry, is_folder);
                            }};
    std::vector<std::string> errors;
    for (FoundFile& file : walk(files_, root, filter, errors))
      inputs.push_back({std::move(file), root});
    for (std::string& error : errors) found_.errors.push_back(error.append(kUnreadableAdvice));
  }

  void add(const Input& input) {
    const Path& path = input.file.path;
    const bool named = !input.root;
    if (project_.is_given(path) ||
        (named && project_.options().force_exclude && project_.is_excluded(path)))
      return;
    if (input.file.is_link && !is_in_bounds(files_, project_.bound_of(path), path)) {
      found_.skipped.push_back({path, "it is a link to a file outside the repository"});
      return;
    }
    if (is_terraform_code(path.name())) {
      add_module(path, named ? path : Path(), false);
      return;
    }
    const bool has_folder =
        path != project_.piped_file() || !project_.options().stdin_filename.empty();
    if (has_folder) add_readers(input);
    std::vector<const RoleSection*> roles = project_.roles_of(path);
    if (roles.empty()) roles = {nullptr};
    for (const RoleSection* role : roles) {
      UnitSpec& spec =
          found_.units.emplace_back(spec_for(project_, path, project_.settings_of(path, role)));
      spec.grouping = has_folder ? Grouping::ByFolder : Grouping::ByFile;
      spec.named = named;
      spec.role = role;
      spec.is_repeat = role != roles[0];
    }
  }

  /// Adds or updates the unit of the module that contains the Terraform file `code`. `asked_for` is
  /// the input that needs the module; it is empty if a walk found `code`.
  void add_module(const Path& code, const Path& asked_for, bool on_behalf) {
    const auto [entry, is_new] = modules_.try_emplace(std::string(code.folder_key()));
    UnitSpec& spec = entry->second;
    if (is_new) {
      spec = spec_for(project_, code, project_.settings_of(code, nullptr));
      spec.named = spec.on_behalf = true;
    }
    spec.on_behalf = spec.on_behalf && on_behalf;
    spec.named = spec.named && asked_for;
    if (code == project_.piped_file()) spec.path = code;
    spec.files.push_back(asked_for);
    if (!spec.named) spec.files.clear();
  }

  /// The Terraform files in the folder `key`, which is `file`'s or one above it. Empty if any
  /// cannot be read; the module's own unit reports that.
  const std::vector<SourcePtr>& code_in(std::string_view key, const Path& file, const Path& bound) {
    if (const auto known = code_.find(key); known != code_.end()) return known->second;
    const auto entry = code_.try_emplace(std::string(key)).first;
    const Path folder =
        files_.folder(Path::of_text(entry->first).relative_to(file.folder()), file.folder());

    try {
      for (const FoundFile& code : files_in(files_, folder, {is_terraform_code})) {
        if (is_in_bounds(files_, bound, code.path))
          entry->second.push_back(read_source(files_, code.path));
      }
    } catch (const Unreadable&) {
      entry->second.clear();
    }
    return entry->second;
  }

  /// Adds each module that may read the input, so that the file is checked as the module sees it.
  /// That is any module in or just above its folder that mentions its name, or for a variable file,
  /// the module in its folder.
  void add_readers(const Input& input) {
    const Path& path = input.file.path;
    const bool has_variables = is_terraform_input(path.name());
    const auto mentions = [&](const SourcePtr& code) {
      return has_variables || code->text().contains(path.name());
    };
    const Path& bound = project_.bound_of(path);
    std::string_view key = path.folder_key();
    for (int level = 0; level < (has_variables ? 1 : kReaderLevels) && key.starts_with(bound.key());
         ++level, key = parent_of(key)) {
      if (input.root && key.starts_with(input.root.key())) continue;  // the walk finds that module
      if (const SourcePtr* code = find_first(code_in(key, path, bound), mentions))
        add_module((*code)->path(), path, !has_variables);
    }
  }

  Project& project_;
  const FileSystem& files_;
  Discovery found_;
  std::map<std::string, UnitSpec> modules_;                          // by folder
  std::map<std::string, std::vector<SourcePtr>, std::less<>> code_;  // by folder
};

/// `path`, or if it is a folder, one of its Terraform files.
Path file_standing_for(const FileSystem& files, const Path& path) {
  if (files.kind(path) != FileKind::Folder) return path;
  const std::vector<FoundFile> code = files_in(files, files.as_folder(path), {is_terraform_code});
  if (code.empty())
    throw Error(format_text("{} is a folder, but no Terraform module; name a file",
                            path.shown().empty() ? "." : path.shown()));
  if (code[0].is_link) refuse_link_out_of_repository(files, code[0].path.key());
  return code[0].path;
}

}  // namespace

std::optional<UnitSpec> unit_at(Project& project, const FileSystem& files, const Path& file) {
  std::vector<FoundFile> candidates = {{file}};
  if (is_terraform_code(file.name()))
    candidates = files_in(files, file.folder(), {is_terraform_code});
  const FoundFile* found = find_first(candidates, [&](const FoundFile& each) {
    return files.kind(each.path) == FileKind::File &&
           is_in_bounds(files, project.bound_of(each.path), each.path);
  });
  if (found == nullptr) return std::nullopt;
  return spec_for(project, found->path, project.settings_of(found->path));
}

Discovery discover(Project& project, const FileSystem& files, std::span<const Path> paths,
                   Grouping grouping) {
  if (grouping == Grouping::ByFolder) {
    project.main_settings();  // reports invalid flags even if no file is found
    return TreeSearch(project, files).run(paths);
  }
  Discovery found;
  for (const Path& path : paths) {
    const Path file = file_standing_for(files, path);
    if (grouping == Grouping::OneRole && !found.units.empty()) {
      found.units[0].files.push_back(file);
      continue;
    }
    UnitSpec& spec = found.units.emplace_back(spec_for(project, file, project.settings_of(file)));
    spec.grouping = grouping;
    spec.named = true;
  }
  return found;
}

}  // namespace rolecall
