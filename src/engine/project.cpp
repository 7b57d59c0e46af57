#include "project.h"

#include <unistd.h>

#include <filesystem>
#include <ranges>

#include "rolecall/engine/repository.h"
#include "rolecall/fs/disk.h"
#include "rolecall/text/strings.h"
#include "walk.h"

namespace rolecall {
namespace {

bool is_there(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

void add_ignore_file(PathPatterns& patterns, const std::string& path) {
  std::error_code ignored;
  // Like git, this does not follow a link.
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored))) return;
  const SourcePtr source = read_source(path);
  for (const std::string_view line : split(source->text().substr(source->start()), '\n'))
    patterns.add(line);
}

}  // namespace

Project::Project(const CheckOptions& options)
    : options_(options), bounds_(options.paths), here_(std::filesystem::current_path() / "") {
  configs_.push_back(options.config.empty() ? Config() : read_config(options.config));
}

std::string Project::absolute(std::string_view path) const {
  std::string whole = (path.starts_with('/') ? "" : here_) + std::string(path);
  return has(whole, "/.") || has(whole, "//")
             ? std::filesystem::path(whole).lexically_normal().string()
             : whole;
}

const Project::Node& Project::node_of(std::string_view path) {
  const std::string_view folder = folder_of(path);
  const auto known = spellings_.find(folder);
  if (known != spellings_.end()) return *known->second;
  return *spellings_.emplace(folder, &load(absolute(folder))).first->second;
}

const Project::Node& Project::load(const std::string& folder) {
  if (const auto known = nodes_.find(folder); known != nodes_.end()) return known->second;
  Node node{.folder = folder, .in_repository = is_repository_root(folder)};
  if (node.in_repository && options_.respect_gitignore)
    add_ignore_file(node.ignored, folder + ".git/info/exclude");
  if (!node.in_repository && folder != "/") {
    node.parent = &load(std::string(folder_of(folder.substr(0, folder.size() - 1))));
    node.in_repository = node.parent->in_repository;
  }
  // Outside a repository, a .gitignore far above the working folder is nobody's intent.
  if (options_.respect_gitignore && (node.in_repository || folder.starts_with(here_)))
    add_ignore_file(node.ignored, folder + ".gitignore");
  find_config(node);
  return nodes_.emplace(folder, std::move(node)).first->second;
}

void Project::find_config(Node& node) {
  node.config = node.parent == nullptr ? &configs_.front() : node.parent->config;
  node.config_folder =
      node.parent == nullptr ? absolute(folder_of(options_.config)) : node.parent->config_folder;
  if (options_.no_config || !options_.config.empty()) return;
  for (const char* name : {".rolecall.yaml", ".rolecall.yml"}) {
    if (!is_there(node.folder + name)) continue;
    node.config = &configs_.emplace_back(
        read_config(std::filesystem::path(node.folder + name).lexically_relative(here_), &bounds_));
    node.config_folder = node.folder;
    return;
  }
}

std::string Project::relative_path(std::string_view path) {
  const Node& node = node_of(path);
  const std::string whole = node.folder + std::string(after_last(path, '/'));
  // A configuration that was named need not lie above the files.
  const std::string& base = whole.starts_with(node.config_folder) ? node.config_folder : here_;
  return whole.substr(whole.starts_with(base) ? base.size() : 1);
}

bool Project::is_excluded(std::string_view path, bool is_folder) {
  const PathPatterns& patterns = config_of(path).exclude;
  return !patterns.empty() && patterns.cover(relative_path(path), is_folder);
}

bool Project::is_git_ignored(std::string_view path, bool is_folder) {
  const Node& home = node_of(path);
  for (const Node* node = &home; node != nullptr; node = node->parent) {
    if (node->ignored.empty()) continue;
    const std::string relative =
        home.folder.substr(node->folder.size()).append(after_last(path, '/'));
    if (const std::optional<bool> verdict = node->ignored.verdict(relative, is_folder))
      return *verdict;
  }
  return false;
}

std::vector<const RoleSection*> Project::roles_of(const std::string& path) {
  std::vector<const RoleSection*> roles;
  for (const RoleSection& role : config_of(path).roles) {
    if (names_file(role.files, path)) roles.push_back(&role);
  }
  return roles;
}

const Surroundings& Project::surroundings_of(std::string_view path, const RoleSection* role) {
  if (role != nullptr) path = role->files[0];  // so that all its files see the same
  const Config& config = config_of(path);
  std::vector<const Facts*> layers = {&config.facts};
  for (const PathSection& section : config.paths) {
    if (section.match.cover(relative_path(path))) layers.push_back(&section.facts);
  }
  if (role != nullptr) layers.push_back(&role->facts);
  if (const auto known = surroundings_.find(layers); known != surroundings_.end())
    return known->second;
  Facts facts = options_.facts;
  for (const Facts* layer : std::views::reverse(layers)) facts.fill_from(*layer);
  return surroundings_.try_emplace(layers, std::move(facts)).first->second;
}

bool Project::is_given(const std::string& path) {
  const Config& config = config_of(path);
  return names_file(config.given, path) ||
         (config.source && names_file({config.source->path().shown()}, path)) ||
         surroundings_of(path).is_given(path);
}

bool Project::has_baseline() const {
  return !options_.baseline.empty() || !options_.write_baseline.empty() ||
         std::ranges::any_of(configs_,
                             [](const Config& config) { return !config.baseline.empty(); });
}

Facts configured_facts(const CheckOptions& options) {
  Project project(options);
  const std::string path = options.paths.empty() ? "" : options.paths[0];
  const std::vector<const RoleSection*> roles = project.roles_of(path);
  return project.surroundings_of(path, roles.empty() ? nullptr : roles[0]).facts();
}

}  // namespace rolecall
