#include "files.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "rolecall/engine/repository.h"
#include "rolecall/fs/disk.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"
#include "walk.h"

namespace rolecall {
namespace {

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (Input& input : list_folder(folder, [](std::string_view, bool) { return false; }))
    paths.push_back(std::move(input.path));
  std::ranges::sort(paths);
  return paths;
}

/// AWS's policies are parsed once for all roles. A role that will have findings in one needs its
/// own copy, so that they point at its own attachment.
void own_attachments(Role& role, Estate& estate) {
  if (role.workloads.empty() && recognise(role.layers.identity).empty()) return;
  for (Attachment& attached : role.attachments) {
    if (!attached.of_aws || attached.policy->node->span.source->holder() == attached.span) continue;
    const Policy* shared =
        std::exchange(attached.policy, import_managed_policy(attached.name, attached.span, estate));
    std::ranges::replace(role.layers.identity, shared, attached.policy);
    std::ranges::replace(role.layers.boundary, shared, attached.policy);
  }
}

}  // namespace

SourcePtr Files::read(const std::string& path) const {
  auto held = options_.overlay.find(path);
  if (held == options_.overlay.end() && !options_.overlay.empty())
    held = options_.overlay.find(real_path(path));
  return held == options_.overlay.end() ? read_source(path)
                                        : std::make_shared<Source>(path, held->second);
}

Workspace Files::workspace_for(const std::string& path, const Surroundings& surroundings) {
  const auto read_within = [this, &path](const std::string& other) -> SourcePtr {
    if (!bounds_.allow(path, other)) return nullptr;
    std::error_code error;
    const bool is_file = std::filesystem::is_regular_file(other, error);
    return is_file || error == std::errc::permission_denied ? read(other) : nullptr;
  };
  const auto list_within = [this, &path](const std::string& folder) {
    return bounds_.allow(path, folder) ? files_in(folder) : std::vector<std::string>();
  };
  return {read_within,
          list_within,
          surroundings.options().scope,
          surroundings.facts().variables,
          surroundings.variable_files(),
          purpose_ == Purpose::Proof};
}

void Files::add_manifests(const std::string& path, Estate& estate) {
  const std::string folder(folder_of(path));
  std::optional<std::vector<std::string>> paths;
  {
    const std::scoped_lock guard(lock_);
    if (const auto known = manifests_.find(folder); known != manifests_.end())
      paths = known->second;
  }
  if (!paths) {
    paths = files_in(folder);
    std::erase_if(*paths, [&](const std::string& other) {
      if ((!iends_with(other, ".yaml") && !iends_with(other, ".yml")) ||
          access(other.c_str(), R_OK) != 0 || !bounds_.allow(path, other))
        return true;
      const std::string text = read_file(other);
      return !may_hold_manifest(text) || !has(text, "kind:") || has(text, "AWS::");
    });
    const std::scoped_lock guard(lock_);
    manifests_.try_emplace(folder, *paths);
  }
  for (const std::string& other : *paths) {
    if (std::ranges::count(estate.sources, Path::of_text(other), &Source::path) == 0)
      import_manifests(read(other), estate);
  }
}

Imported load_estate(const SourcePtr& source, const Surroundings& surroundings, Files& files,
                     Estate& estate, bool expected) {
  Imported imported = import_file(source, estate, expected,
                                  files.workspace_for(source->path().shown(), surroundings));
  if (!estate.declared) return imported;
  if (source->path().shown() != "<stdin>" &&
      (!estate.documents.empty() || !estate.clusters.empty()))
    files.add_manifests(source->path().shown(), estate);
  surroundings.surround(estate);
  connect(estate);
  for (Role& role : estate.roles) own_attachments(role, estate);
  return imported;
}

std::string file_standing_for(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) return path;
  const std::vector<std::string> paths =
      files_in(path == "." ? "" : (std::filesystem::path(path) / "").string());
  const std::string* found = find_first(paths, is_terraform_code);
  if (found == nullptr)
    throw Error(say("{} is a folder, but no Terraform module; name a file", path));
  refuse_link_out_of_repository(*found);
  return *found;
}

}  // namespace rolecall
