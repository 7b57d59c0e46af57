// Merges layers of settings, reads the files that they name, and applies them to a model's roles.

#include "rolecall/project/settings.h"

#include "rolecall/import/import.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// FullAWSAccess, which AWS Organizations attaches to every level by default. An SCP file with no
/// Allow is assumed to be attached beside it.
constexpr std::string_view kFullAccess =
    R"({"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "*", "Resource": "*"}})";

bool allows_anything(const Policy* policy) {
  return std::ranges::any_of(policy->statements, &Statement::allows);
}

}  // namespace

ResolvedSettings::ResolvedSettings(Settings settings, const FileSystem& files,
                                   ProfileFiles& profile_files)
    : settings_(std::move(settings)) {
  resolve_profiles(files, profile_files);
  settings_.workload.validate(profile_files.all());
  const auto read = [&](const std::string& path) {
    return read_source(files, given_files_.emplace_back(files.argument(path)));
  };
  for (const std::string& path : settings_.resources) import_resources(read(path), given_);
  for (const std::string& path : settings_.variable_files) variable_files_.push_back(read(path));
  for (const std::string& text : settings_.variables) {
    if (!text.contains('=')) throw Error("each --var must be of the form NAME=VALUE");
  }
  if (!settings_.boundary.empty())
    limits_.boundary = import_policies(read(settings_.boundary), given_);
  for (const std::string& path : settings_.scp) {
    Policies& level = limits_.scp.emplace_back(import_policies(read(path), given_));
    if (std::ranges::none_of(level, allows_anything)) {
      level.push_back(import_policies(
          std::make_shared<Source>("FullAWSAccess", std::string(kFullAccess)), given_)[0]);
    }
  }
}

void ResolvedSettings::resolve_profiles(const FileSystem& files, ProfileFiles& profile_files) {
  WorkloadOptions& options = settings_.workload;
  for (const std::string& name : settings_.overridden_workloads) {
    if (!names_profile_file(name)) continue;
    const Profile& profile = profile_files.named(name, files);
    if (!profile.is_recognisable()) continue;
    options.profiles.add(profile);
    if (name == settings_.overridden_workloads[0] && !settings_.overridden_release.empty())
      options.versions.insert(options.versions.begin(),
                              format_text("{}={}", profile.name, settings_.overridden_release));
  }
  for (const std::string& name : settings_.workloads) {
    const Profile& profile = profile_files.named(name, files);
    const bool is_own = names_profile_file(name);
    if (is_own) {
      given_files_.push_back(files.path(name));
      options.profiles.add(profile);
    }
    add_unique(options.named, &profile);
    if (!is_own || !settings_.workloads_are_general || !profile.is_recognisable())
      add_unique(options.stated, &profile);
  }
}

void ResolvedSettings::apply_to(Model& model) const {
  // The real resources, from `--resources`, replace those of the same kind that the code declares.
  std::erase_if(model.resources, [&](const Resource& own) {
    return std::ranges::count(given_.resources, own.kind, &Resource::kind) > 0;
  });
  model.resources.insert(model.resources.end(), given_.resources.begin(), given_.resources.end());
  model.location.fill_from(given_.location);
  for (Role& role : model.roles) {
    if (role.layers.boundary.empty()) role.layers.boundary = limits_.boundary;
    if (!role.layers.boundary.empty()) role.gaps.resolve(Gap::Kind::UnreadBoundary);
    role.layers.scp = limits_.scp;
  }
}

Role& ResolvedSettings::add_role(Model& model, const Policies& policies) const {
  if (model.roles.empty() && !model.declared) apply_to(model);
  Role& role = model.roles.emplace_back(Role{.layers = limits_, .grouped = true});
  role.gaps.add(Gap::Kind::LoosePolicies, {}, "other policies");
  for (const Policy* policy : policies) {
    (policy->kind == Policy::Kind::Identity ? role.layers.identity : role.layers.resource)
        .push_back(policy);
  }
  return role;
}

void Settings::fill_from(const Settings& other) {
  const auto fill = [](auto& own, const auto& theirs) {
    if (own.empty()) own = theirs;
  };
  fill(resources, other.resources);
  fill(boundary, other.boundary);
  fill(scp, other.scp);
  fill(variable_files, other.variable_files);
  variables.insert(variables.begin(), other.variables.begin(), other.variables.end());
  if (workloads.empty()) {
    workloads = other.workloads;
    workloads_are_general = other.workloads_are_general;
  } else if (other.workloads_are_general) {
    overridden_workloads = other.workloads;
    for (const std::string& text : other.workload.versions) {
      if (!text.contains('=')) overridden_release = text;
    }
  }
  fill(workload.provisioner, other.workload.provisioner);
  fill(workload.features, other.workload.features);
  // The last version given for a workload wins, so the lower layer's go first.
  workload.versions.insert(workload.versions.begin(), other.workload.versions.begin(),
                           other.workload.versions.end());
  workload.location.fill_from(other.workload.location);
}

}  // namespace rolecall
