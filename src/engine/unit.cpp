#include "unit.h"

#include "rolecall/text/strings.h"
#include "rolecall/workload/library.h"

namespace rolecall {

Unit::Unit(const SourcePtr& source, const Surroundings& surroundings, bool expected, Read read)
    : surroundings_(surroundings),
      read_(std::move(read)),
      imported_(import_file(source, estate_, expected)),
      sketches_(sketch(estate_, surroundings)),
      own_documents_(estate_.documents.size()) {}

bool Unit::needs_folder() const {
  return std::ranges::any_of(sketches_, [](const Sketch& sketch) {
    const auto settled = [](const Claim& claim) { return claim.lead && claim.complete; };
    return !sketch.claims.empty() && !std::ranges::any_of(sketch.claims, settled);
  });
}

Unit::Documents Unit::documents_of(const std::string& path) {
  if (path == estate_.sources[0]->path()) return std::span(estate_.documents).first(own_documents_);
  const auto [entry, is_new] = loaded_.try_emplace(path, estate_.documents.size(), 0);
  auto& [first, count] = entry->second;
  if (is_new) {
    import_file(read_(path), estate_);
    count = estate_.documents.size() - first;
  }
  const Documents documents = std::span(estate_.documents).subspan(first, count);
  for (const auto& document : documents) document->evidence = true;
  return documents;
}

const Policy* Unit::policy_of(const Sketch& sketch) {
  const Documents documents = documents_of(sketch.path);
  if (sketch.index >= documents.size()) throw Error(sketch.path + " changed while it was read");
  return &documents[sketch.index]->policy;
}

void Unit::form_stated_role(const RoleSection& section) {
  const std::string own = estate_.sources[0]->path();
  Policies policies;
  bool whole = !section.partial;
  for (const std::string& path : section.files) {
    const size_t known =
        policies.size() + estate_.service_accounts.size() + estate_.resources.size();
    for (const auto& document : documents_of(names_file({path}, own) ? own : path))
      policies.push_back(&document->policy);
    // A file that does not parse may hold the grant that seems to be missing.
    whole = whole &&
            known < policies.size() + estate_.service_accounts.size() + estate_.resources.size();
  }
  for (const std::string& name : section.managed)
    policies.push_back(import_managed_policy(name, estate_));
  Role& role = surroundings_.add_role(estate_, policies);
  role.name = section.name;
  role.whole = whole;
  role.workloads = surroundings_.options().workloads;
}

void Unit::form_role(const Sketch& sketch, const Claim& claim, const Folder& folder) {
  const auto stated = [&](const std::string& name) {
    return &profile_named(name) == claim.profile;
  };
  const std::string* name = find_first(surroundings_.options().workloads, stated);
  if (!claim.lead && std::ranges::any_of(sketch.claims, &Claim::lead) && name == nullptr) return;

  Policies policies;
  const bool alone = claim.lead && claim.complete;
  for (const Sketch* member : alone ? std::vector{&sketch} : folder.role_of(sketch, claim))
    policies.push_back(policy_of(*member));
  if (policies.empty()) return;
  Role* role = find_first(estate_.roles,
                          [&](const Role& other) { return other.layers.identity == policies; });
  if (role == nullptr) role = &surroundings_.add_role(estate_, policies);
  role->name = sketch.role;
  if (name != nullptr) add_unique(role->workloads, *name);
}

void Unit::form_roles(const Folder* folder, const RoleSection* section) {
  if (section != nullptr) {
    form_stated_role(*section);
    return;
  }
  std::optional<Folder> own;
  for (const Sketch& sketch : sketches_) {
    for (const Claim& claim : sketch.claims) {
      if (folder == nullptr) folder = &own.emplace(sketches_);
      form_role(sketch, claim, *folder);
    }
  }
}

bool Unit::leads(const Role& role) const {
  const Policies& policies = role.layers.identity;
  return !policies.empty() && policies[0]->node->span.source->path() == estate_.sources[0]->path();
}

}  // namespace rolecall
