#include "unit.h"

#include "rolecall/text/strings.h"
#include "rolecall/workload/library.h"

namespace rolecall {

namespace {

/// Whether the trust policy, or a manifest, changes which calls the workload makes.
bool wants_evidence(const Profile& profile) {
  return std::ranges::any_of(profile.modes,
                             [](const Mode& mode) { return !mode.services.empty(); }) ||
         std::ranges::any_of(profile.resources, &ResourceTemplate::describable);
}

}  // namespace

Unit::Unit(const SourcePtr& source, const Surroundings& surroundings, bool expected, Files& files)
    : surroundings_(surroundings),
      files_(files),
      imported_(load_estate(source, surroundings, files, estate_, expected)),

      own_documents_(estate_.documents.size()),
      declared_roles_(estate_.roles.size()) {}

bool needs_folder(const std::vector<Sketch>& sketches) {
  return std::ranges::any_of(sketches, [](const Sketch& sketch) {
    const auto settled = [](const Claim& claim) { return claim.lead && claim.complete; };
    const auto curious = [](const Claim& claim) {
      return claim.lead && wants_evidence(*claim.profile);
    };
    if (sketch.kind != Sketch::Kind::Identity || std::ranges::any_of(sketch.claims, curious))
      return true;
    return !sketch.claims.empty() && !std::ranges::any_of(sketch.claims, settled);
  });
}

Unit::Documents Unit::documents_of(const std::string& path) {
  if (path == estate_.sources[0]->path().shown())
    return std::span(estate_.documents).first(own_documents_);
  const auto [entry, is_new] = loaded_.try_emplace(path, estate_.documents.size(), 0);
  auto& [first, count] = entry->second;
  if (is_new) {
    import_file(files_.read(path), estate_);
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
  const std::string own = estate_.sources[0]->path().shown();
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
  for (const Value& name : section.managed)
    policies.push_back(import_managed_policy(name.text, name.span, estate_));
  Role& role = surroundings_.add_role(estate_, policies);
  role.name = section.name;
  if (whole) role.gaps.resolve(Gap::Kind::LoosePolicies);
  role.service_accounts = estate_.service_accounts;
  role.workloads = surroundings_.options().workloads;
}

Role& Unit::role_with(const Policies& identity, const Policy* trust) {
  const Policies trusts = trust == nullptr ? Policies() : Policies{trust};
  Role* role =
      find_first(std::span(estate_.roles).subspan(declared_roles_), [&](const Role& other) {
        return other.layers.identity == identity &&
               (!identity.empty() || other.layers.resource == trusts);
      });
  if (role == nullptr) role = &surroundings_.add_role(estate_, identity);
  if (trust != nullptr) role->layers.resource = trusts;
  return *role;
}

void Unit::name_workload(Role& role, const Claim& claim) const {
  for (const std::string& name : surroundings_.options().workloads) {
    if (&profile_named(name) == claim.profile) add_unique(role.workloads, name);
  }
}

void Unit::add_accounts(Role& role, const std::vector<AccountPairing>& accounts) {
  role.service_accounts.clear();
  for (const AccountPairing& paired : accounts) {
    documents_of(paired.file->path);
    for (const ServiceAccount& account : estate_.service_accounts) {
      const bool same = account.name == paired.account->name &&
                        account.name_space == paired.account->name_space &&
                        account.span.source->path().shown() == paired.file->path;
      if (same) role.service_accounts.push_back(account);
    }
    role.trust_guessed = role.trust_guessed || paired.guessed;
  }
}

namespace {

Folder::Sketches members_with(const Sketch& sketch, const Claim& claim, const Folder& folder) {
  Folder::Sketches members =
      claim.lead && claim.complete ? std::vector{&sketch} : folder.role_of(sketch, claim);
  // A part sees the role as its lead does, or not at all.
  if (!members.empty() && members[0] != &sketch)
    members = folder.role_of(*members[0], *members[0]->claim_on(*claim.profile));
  if (!contains(members, &sketch))
    members = claim.lead ? Folder::Sketches{&sketch} : Folder::Sketches();
  return members;
}

}  // namespace

bool Unit::form_role(const Sketch& sketch, const Claim& claim, const Folder& folder,
                     const Sketch* only_with) {
  if (!claim.lead && !claim.stated && std::ranges::any_of(sketch.claims, &Claim::lead))
    return false;
  Folder::Sketches members = members_with(sketch, claim, folder);
  // The user says that the folder is the workload's, so a policy that serves it in no way still
  // counts against it: as the whole role, or else as a part that only adds access.
  const bool stray = members.empty() && claim.stated;
  const bool fragment = stray && folder.has_lead(*claim.profile);
  if (stray && estate_.declared) return false;
  if (fragment && claim.profile->dedicated && claim.profile->forbidden.empty()) return false;
  if (stray) members = {&sketch};
  if (members.empty()) return false;

  const bool with_evidence = only_with != nullptr || wants_evidence(*claim.profile);
  const Pairing pairing = with_evidence && !fragment ? folder.trust_of(members, claim) : Pairing();
  if (only_with != nullptr && pairing.trust != only_with) return false;
  Policies policies;
  for (const Sketch* member : members) policies.push_back(policy_of(*member));
  Role& role = role_with(policies, pairing.trust == nullptr ? nullptr : policy_of(*pairing.trust));
  role.name = sketch.role;
  // A file may be a fragment for one workload, and the main policy for another.
  role.gaps.resolve(Gap::Kind::Fragment);
  if (fragment) role.gaps.add(Gap::Kind::Fragment, {}, "the main policy");
  role.trust_guessed = pairing.guessed;
  name_workload(role, claim);
  if (pairing.trust != nullptr)
    add_accounts(role, folder.accounts_of(*pairing.trust, members[0], &claim));
  if (with_evidence) {
    for (const Sketch* file : nearest(folder.evidence(), *members[0])) documents_of(file->path);
  }
  return true;
}

void Unit::form_roles_of_trust(const Sketch& trust, const Folder& folder) {
  bool paired = false;
  for (const Sketch* policy : nearest(folder.identities(), trust)) {
    for (const Claim& claim : policy->claims)
      paired = (claim.lead && form_role(*policy, claim, folder, &trust)) || paired;
  }
  if (paired) return;
  Role& role = role_with({}, policy_of(trust));
  role.gaps.add(Gap::Kind::Fragment, {}, "the main policy");
  std::optional<Claim> stated;
  if (folder.trusts().size() == 1 && !surroundings_.options().workloads.empty()) {
    stated = Claim{.profile = &profile_named(surroundings_.options().workloads[0]), .stated = true};
    name_workload(role, *stated);
  }
  add_accounts(role, folder.accounts_of(trust, nullptr, stated ? &*stated : nullptr));
}

void Unit::form_roles_of_evidence(const Sketch& evidence, const Folder& folder) {
  for (const Sketch* trust : nearest(folder.trusts(), evidence))
    form_roles_of_trust(*trust, folder);
  for (const Sketch* policy : nearest(folder.identities(), evidence)) {
    for (const Claim& claim : policy->claims) {
      if (claim.lead && wants_evidence(*claim.profile)) form_role(*policy, claim, folder);
    }
  }
}

void Unit::form_roles(const Folder& folder) {
  for (const Sketch& sketch : folder.sketches_of(estate_.sources[0]->path().shown())) {
    for (const Claim& claim : sketch.claims) form_role(sketch, claim, folder);
    if (sketch.kind == Sketch::Kind::Trust) form_roles_of_trust(sketch, folder);
    if (sketch.kind == Sketch::Kind::Evidence) form_roles_of_evidence(sketch, folder);
  }
}

bool Unit::leads(const Role& role) const {
  const Policies& policies = role.layers.identity;
  if (estate_.declared) return true;
  return !policies.empty() &&
         policies[0]->node->span.source->path().shown() == estate_.sources[0]->path().shown();
}

}  // namespace rolecall
