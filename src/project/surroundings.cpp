#include "rolecall/project/surroundings.h"

#include "rolecall/import/import.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/library.h"
#include "rolecall/workload/recognise.h"

namespace rolecall {
namespace {

/// What Organizations attaches to every level by default.
constexpr std::string_view kFullAccess =
    R"({"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "*", "Resource": "*"}})";

bool allows_anything(const Policy* policy) {
  return std::ranges::any_of(policy->statements, &Statement::allows);
}

}  // namespace

Surroundings::Surroundings(Facts facts, const FileSystem& files) : facts_(std::move(facts)) {
  facts_.workload.validate();
  const auto read = [&](const std::string& path) {
    return read_source(files, given_files_.emplace_back(files.argument(path)));
  };
  for (const std::string& path : facts_.resources) import_resources(read(path), given_);
  for (const std::string& path : facts_.variable_files) variable_files_.push_back(read(path));
  for (const std::string& text : facts_.variables) {
    if (!has(text, "=")) throw Error("each --var must be of the form NAME=VALUE");
  }
  if (!facts_.boundary.empty()) limits_.boundary = import_policies(read(facts_.boundary), given_);
  for (const std::string& path : facts_.scp) {
    Policies& level = limits_.scp.emplace_back(import_policies(read(path), given_));
    if (std::ranges::none_of(level, allows_anything)) {
      level.push_back(import_policies(
          std::make_shared<Source>("FullAWSAccess", std::string(kFullAccess)), given_)[0]);
    }
  }
  for (const std::string& name : facts_.workload.workloads) {
    if (names_profile_file(name)) given_files_.push_back(files.path(name));
  }
}

void Surroundings::surround(Estate& estate) const {
  // What is really there takes the place of what the code says.
  std::erase_if(estate.resources, [&](const Resource& own) {
    return std::ranges::count(given_.resources, own.kind, &Resource::kind) > 0;
  });
  estate.resources.insert(estate.resources.end(), given_.resources.begin(), given_.resources.end());
  estate.scope.fill_from(given_.scope);
  for (Role& role : estate.roles) {
    if (role.layers.boundary.empty()) role.layers.boundary = limits_.boundary;
    if (!role.layers.boundary.empty()) role.gaps.resolve(Gap::Kind::UnreadBoundary);
    role.layers.scp = limits_.scp;
    for (const std::string& name : options().workloads) {
      // Of many roles, it is meant for those that are granted a call that it always makes.
      const auto is_granted = [&](const Call& call) {
        return call.need == Need::Always && call.known != nullptr && !call.metadata &&
               grants(role.layers.identity, *call.known);
      };
      if (estate.roles.size() == 1 || std::ranges::any_of(profile_named(name).calls, is_granted))
        add_unique(role.workloads, name);
    }
  }
}

Role& Surroundings::add_role(Estate& estate, const Policies& policies) const {
  if (estate.roles.empty() && !estate.declared) surround(estate);
  Role& role = estate.roles.emplace_back(Role{.layers = limits_});
  role.gaps.add(Gap::Kind::LoosePolicies, {}, "other policies");
  for (const Policy* policy : policies) {
    (policy->kind == Policy::Kind::Identity ? role.layers.identity : role.layers.resource)
        .push_back(policy);
  }
  return role;
}

void Facts::fill_from(const Facts& other) {
  const auto fill = [](auto& own, const auto& theirs) {
    if (own.empty()) own = theirs;
  };
  fill(resources, other.resources);
  fill(boundary, other.boundary);
  fill(scp, other.scp);
  fill(variable_files, other.variable_files);
  variables.insert(variables.begin(), other.variables.begin(), other.variables.end());
  fill(workload.workloads, other.workload.workloads);
  fill(workload.provisioner, other.workload.provisioner);
  fill(workload.features, other.workload.features);
  // The last release that is given for a workload counts.
  workload.versions.insert(workload.versions.begin(), other.workload.versions.begin(),
                           other.workload.versions.end());
  workload.scope.fill_from(other.workload.scope);
}

}  // namespace rolecall
