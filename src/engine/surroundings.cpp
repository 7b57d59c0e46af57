#include "rolecall/engine/surroundings.h"

#include <filesystem>

#include "rolecall/import/import.h"
#include "rolecall/syntax/file.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// What Organizations attaches to every level by default.
constexpr std::string_view kFullAccess =
    R"({"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "*", "Resource": "*"}})";

bool allows_anything(const Policy* policy) {
  return std::ranges::any_of(policy->statements, &Statement::allows);
}

}  // namespace

Surroundings::Surroundings(Facts facts) : facts_(std::move(facts)) {
  facts_.workload.validate();
  const auto read = [&](const std::string& path) {
    given_paths_.push_back(path);
    return read_source(path);
  };
  for (const std::string& path : facts_.resources) import_resources(read(path), given_);
  if (!facts_.boundary.empty()) limits_.boundary = import_policies(read(facts_.boundary), given_);
  for (const std::string& path : facts_.scp) {
    Policies& level = limits_.scp.emplace_back(import_policies(read(path), given_));
    if (std::ranges::none_of(level, allows_anything)) {
      level.push_back(import_policies(
          std::make_shared<Source>("FullAWSAccess", std::string(kFullAccess)), given_)[0]);
    }
  }
  std::ranges::copy(facts_.workload.workloads, std::back_inserter(given_paths_));
}

Role& Surroundings::add_role(Estate& estate, const Policies& policies) const {
  if (estate.roles.empty()) {
    estate.resources.insert(estate.resources.end(), given_.resources.begin(),
                            given_.resources.end());
    estate.scope.fill_from(given_.scope);
  }
  Role& role = estate.roles.emplace_back(Role{.layers = limits_});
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
  fill(workload.workloads, other.workload.workloads);
  fill(workload.provisioner, other.workload.provisioner);
  fill(workload.features, other.workload.features);
  // The last release that is given for a workload counts.
  workload.versions.insert(workload.versions.begin(), other.workload.versions.begin(),
                           other.workload.versions.end());
  workload.scope.fill_from(other.workload.scope);
}

bool names_file(const std::vector<std::string>& files, const std::string& path) {
  return std::ranges::any_of(files, [&](const std::string& given) {
    std::error_code ignored;
    return after_last(given, '/') == after_last(path, '/') &&
           std::filesystem::equivalent(given, path, ignored);
  });
}

Estate load_role(const std::vector<std::string>& paths, const Surroundings& surroundings) {
  Estate estate;
  Policies policies;
  for (const std::string& path : paths) {
    const size_t evidence = estate.service_accounts.size() + estate.resources.size();
    try {
      std::ranges::copy(import_policies(read_source(path), estate), std::back_inserter(policies));
    } catch (const Error&) {
      if (evidence == estate.service_accounts.size() + estate.resources.size())
        throw;  // else it is a manifest
    }
  }
  Role& role = surroundings.add_role(estate, policies);
  role.workloads = surroundings.options().workloads;
  role.service_accounts = estate.service_accounts;
  return estate;
}

}  // namespace rolecall
