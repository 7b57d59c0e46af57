// Finds each folder's configuration, and layers the settings that hold for a path.

#include "rolecall/project/project.h"

#include <functional>
#include <ranges>

#include "rolecall/text/strings.h"

namespace rolecall {

Path ProjectOptions::piped_file(const FileSystem& files) const {
  if (!contains(paths, "-")) return {};
  return stdin_filename.empty() ? files.standard_input() : files.path(stdin_filename);
}

Project::Project(ProjectOptions options, const FileSystem& files)
    : options_(std::move(options)),
      files_(files),
      piped_file_(options_.piped_file(files)),
      git_ignore_(files) {
  // An unset shell variable must not stand for the working folder, least of all with --fix.
  if (contains(options_.paths, "")) throw Error("a path is empty; use . for the working folder");
  for (const std::string& path : options_.paths)
    inputs_.push_back(path == "-" ? piped_file_ : files.path(path));
  const auto is_folder = [&](const Path& path) { return files.kind(path) == FileKind::Folder; };
  if (!options_.settings.workloads.empty() && std::ranges::any_of(inputs_, is_folder)) {
    options_.settings.workloads_are_general = true;
    named_files_.insert_range(inputs_ | std::views::filter(std::not_fn(is_folder)));
  }
  configs_.push_back(options_.config.empty()
                         ? Config()
                         : read_config(files, profile_files_, files.argument(options_.config)));
}

const std::vector<Path>& Project::inputs_as_folders() {
  for (size_t i = input_folders_.size(); i < inputs_.size(); ++i)
    input_folders_.push_back(files_.as_folder(inputs_[i]));
  return input_folders_;
}

bool Project::walks(const Path& folder) {
  return std::ranges::any_of(inputs_as_folders(),
                             [&](const Path& input) { return folder.is_within(input); });
}

Path Project::bound_outside_repository(Path folder) {
  const auto widen = [&](const Path& wider) {
    if (wider.key().size() > 1 && folder.is_within(wider)) folder = wider;
  };
  widen(files_.working_folder());
  std::ranges::for_each(inputs_as_folders(), widen);
  return folder;
}

const Project::Node& Project::node_of(std::string_view folder_key) {
  if (const auto known = nodes_.find(folder_key); known != nodes_.end()) return known->second;
  const Path folder = Path::of_text(std::string(folder_key));
  const Path repository = files_.repository_of(folder_key);
  Node node{.bound = repository ? repository : bound_outside_repository(folder),
            .config = &configs_.front()};
  if (!options_.no_config && options_.config.empty()) {
    if (folder != repository && folder_key.size() > 1)
      node.config = node_of(parent_of(folder_key)).config;
    for (const char* name : {".rolecall.yaml", ".rolecall.yml"}) {
      const Path file = folder.child(name);
      if (files_.kind(file) == FileKind::Missing) continue;
      node.config = &configs_.emplace_back(
          read_config(files_, profile_files_,
                      files_.path(file.relative_to(files_.working_folder())), node.bound));
      break;
    }
  }
  return nodes_.emplace(folder_key, std::move(node)).first->second;
}

std::string_view Project::relative_path(const Path& path) {
  const SourcePtr& config = config_of(path).source;
  const std::string_view key = path.key();
  // A configuration named by `--config` need not be in a folder above the file.
  const std::string_view base = config && key.starts_with(config->path().folder_key())
                                    ? config->path().folder_key()
                                    : std::string_view(files_.working_folder().key());
  return key.substr(key.starts_with(base) ? base.size() : 1);
}

bool Project::is_excluded(const Path& path, bool is_folder) {
  const PathPatterns& patterns = config_of(path).exclude;
  return !patterns.empty() && patterns.cover(relative_path(path), is_folder);
}

bool Project::is_left_out(const Path& path, bool is_folder) {
  return is_excluded(path, is_folder) ||
         (options_.respect_gitignore && git_ignore_.ignores(path, is_folder));
}

bool Project::is_given(const Path& file) {
  const Config& config = config_of(file);
  return contains(config.given, file) || (config.source && config.source->path() == file) ||
         contains(settings_of(file, nullptr).given_files(), file);
}

std::vector<const RoleSection*> Project::roles_of(const Path& file) {
  std::vector<const RoleSection*> roles;
  for (const RoleSection& role : config_of(file).roles) {
    if (contains(role.files, file)) roles.push_back(&role);
  }
  return roles;
}

const ResolvedSettings& Project::settings_of(const Path& path, const RoleSection* role) {
  const Path& first = role != nullptr ? role->files[0] : path;  // so all its files see the same
  const Config& config = config_of(first);
  std::vector<const Settings*> layers = {&config.settings};
  for (const PathSection& section : config.paths) {
    if (section.match.cover(relative_path(first))) layers.push_back(&section.settings);
  }
  if (role != nullptr) layers.push_back(&role->settings);
  const std::pair key(layers, named_files_.contains(first));
  if (const auto known = resolved_.find(key); known != resolved_.end()) return known->second;
  Settings settings = options_.settings;
  if (key.second) settings.workloads_are_general = false;
  for (const Settings* layer : std::views::reverse(layers)) settings.fill_from(*layer);
  return resolved_.try_emplace(key, std::move(settings), files_, profile_files_).first->second;
}

const ResolvedSettings& Project::settings_of(const Path& path) {
  const std::vector<const RoleSection*> roles = roles_of(path);
  return settings_of(path, roles.empty() ? nullptr : roles[0]);
}

const ResolvedSettings& Project::main_settings() {
  return settings_of(inputs_.empty() ? files_.working_folder() : inputs_[0]);
}

bool Project::has_baseline() const {
  return std::ranges::any_of(
      configs_, [](const Config& config) { return static_cast<bool>(config.baseline); });
}

}  // namespace rolecall
