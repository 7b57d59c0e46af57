#include "form_roles.h"

#include "rolecall/import/import.h"
#include "rolecall/text/strings.h"

namespace rolecall {

namespace {

/// Whether the trust policy, or a manifest, changes which calls the workload makes.
bool wants_evidence(const Profile& profile) {
  return std::ranges::any_of(profile.modes,
                             [](const Mode& mode) { return !mode.services.empty(); }) ||
         std::ranges::any_of(profile.resources, &ResourceTemplate::describable);
}

/// Most policies can be judged alone.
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

/// Forms the roles that one file is part of.
class RoleFormer {
 public:
  RoleFormer(const ResolvedSettings& settings, const FileSystem& files, Model& model)
      : settings_(settings),
        files_(files),
        model_(model),
        own_documents_(model.documents.size()),
        declared_roles_(model.roles.size()) {}

  /// `folder` must hold this file's sketches.
  void form_roles(const Folder& folder);
  void form_stated_role(const RoleSection& section);
  /// A role that the user says serves the workloads of the settings.
  Role& add_stated_role(const Policies& policies);

 private:
  using Documents = std::span<const std::unique_ptr<Document>>;

  /// Loads the file as evidence, unless it is the unit's own.
  Documents documents_of(const Path& path);
  const Policy* policy_of(const Sketch& sketch);
  Role& role_with(const Policies& identity, const Policy* trust);
  /// With `only_with`, the role is formed only if that is its trust policy. Returns whether it was.
  bool form_role(const Sketch& sketch, const Claim& claim, const Folder& folder,
                 const Sketch* only_with = nullptr);
  void form_roles_of_trust(const Sketch& trust, const Folder& folder);
  void form_roles_of_evidence(const Sketch& evidence, const Folder& folder);
  void add_accounts(Role& role, const std::vector<AccountPairing>& accounts);

  const ResolvedSettings& settings_;
  const FileSystem& files_;
  Model& model_;
  size_t own_documents_;
  size_t declared_roles_;
  std::map<Path, std::pair<size_t, size_t>>
      loaded_;  // where each file's documents start, and how many
};

RoleFormer::Documents RoleFormer::documents_of(const Path& path) {
  if (path == model_.sources[0]->path()) return std::span(model_.documents).first(own_documents_);
  const auto [entry, is_new] = loaded_.try_emplace(path, model_.documents.size(), 0);
  auto& [first, count] = entry->second;
  if (is_new) {
    import_file(read_source(files_, path), model_);
    count = model_.documents.size() - first;
  }
  const Documents documents = std::span(model_.documents).subspan(first, count);
  for (const auto& document : documents) document->evidence = true;
  return documents;
}

const Policy* RoleFormer::policy_of(const Sketch& sketch) {
  const Documents documents = documents_of(sketch.path);
  if (sketch.index >= documents.size())
    throw Error(sketch.path.shown() + " changed while it was read");
  return &documents[sketch.index]->policy;
}

Role& RoleFormer::add_stated_role(const Policies& policies) {
  Role& role = settings_.add_role(model_, policies);
  role.service_accounts = model_.service_accounts;
  role.stated = settings_.options().stated;
  return role;
}

void RoleFormer::form_stated_role(const RoleSection& section) {
  Policies policies;
  bool whole = !section.partial;
  for (const Path& path : section.files) {
    const size_t known = count_role_parts(model_);
    const Documents documents = documents_of(path);
    for (const auto& document : documents) policies.push_back(&document->policy);
    // A file that does not parse may hold the grant that seems to be missing.
    whole = whole && (!documents.empty() || known < count_role_parts(model_));
  }
  for (const Value& name : section.managed)
    policies.push_back(import_managed_policy(name.text, name.span, model_));
  Role& role = add_stated_role(policies);
  role.name = section.name;
  if (whole) role.gaps.resolve(Gap::Kind::LoosePolicies);
}

Role& RoleFormer::role_with(const Policies& identity, const Policy* trust) {
  const Policies trusts = trust == nullptr ? Policies() : Policies{trust};
  Role* role = find_first(std::span(model_.roles).subspan(declared_roles_), [&](const Role& other) {
    return other.layers.identity == identity &&
           (!identity.empty() || other.layers.resource == trusts);
  });
  if (role == nullptr) role = &settings_.add_role(model_, identity);
  if (trust != nullptr) role->layers.resource = trusts;
  return *role;
}

void RoleFormer::add_accounts(Role& role, const std::vector<AccountPairing>& accounts) {
  role.service_accounts.clear();
  for (const AccountPairing& paired : accounts) {
    documents_of(paired.file->path);
    for (const ServiceAccount& account : model_.service_accounts) {
      const bool same = account.name == paired.account->name &&
                        account.name_space == paired.account->name_space &&
                        account.span.source->path() == paired.file->path;
      if (same) role.service_accounts.push_back(account);
    }
    role.trust_guessed = role.trust_guessed || paired.guessed;
  }
}

bool RoleFormer::form_role(const Sketch& sketch, const Claim& claim, const Folder& folder,
                           const Sketch* only_with) {
  if (!claim.lead && !claim.stated && std::ranges::any_of(sketch.claims, &Claim::lead))
    return false;
  Folder::Sketches members = members_with(sketch, claim, folder);
  // The user says that the folder is the workload's, so a policy that serves it in no way still
  // counts against it: as the whole role, or else as a part that only adds access.
  const bool stray = members.empty() && claim.stated;
  const bool fragment = stray && folder.has_lead(*claim.profile);
  if (stray && model_.declared) return false;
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
  if (claim.stated) add_unique(role.stated, claim.profile);
  if (pairing.trust != nullptr)
    add_accounts(role, folder.accounts_of(*pairing.trust, members[0], &claim));
  if (with_evidence) {
    for (const Sketch* file : nearest(folder.evidence(), *members[0])) documents_of(file->path);
  }
  return true;
}

void RoleFormer::form_roles_of_trust(const Sketch& trust, const Folder& folder) {
  bool paired = false;
  for (const Sketch* policy : nearest(folder.identities(), trust)) {
    for (const Claim& claim : policy->claims)
      paired = (claim.lead && form_role(*policy, claim, folder, &trust)) || paired;
  }
  if (paired) return;
  Role& role = role_with({}, policy_of(trust));
  role.gaps.add(Gap::Kind::Fragment, {}, "the main policy");
  std::optional<Claim> stated;
  if (folder.trusts().size() == 1 && !settings_.options().stated.empty()) {
    stated = Claim{.profile = settings_.options().stated[0], .stated = true};
    add_unique(role.stated, stated->profile);
  }
  add_accounts(role, folder.accounts_of(trust, nullptr, stated ? &*stated : nullptr));
}

void RoleFormer::form_roles_of_evidence(const Sketch& evidence, const Folder& folder) {
  for (const Sketch* trust : nearest(folder.trusts(), evidence))
    form_roles_of_trust(*trust, folder);
  for (const Sketch* policy : nearest(folder.identities(), evidence)) {
    for (const Claim& claim : policy->claims) {
      if (claim.lead && wants_evidence(*claim.profile)) form_role(*policy, claim, folder);
    }
  }
}

void RoleFormer::form_roles(const Folder& folder) {
  for (const Sketch& sketch : folder.sketches_of(model_.sources[0]->path())) {
    for (const Claim& claim : sketch.claims) form_role(sketch, claim, folder);
    if (sketch.kind == Sketch::Kind::Trust) form_roles_of_trust(sketch, folder);
    if (sketch.kind == Sketch::Kind::Evidence) form_roles_of_evidence(sketch, folder);
  }
}

}  // namespace

size_t count_role_parts(const Model& model) {
  return model.documents.size() + model.service_accounts.size() + model.resources.size();
}

bool form_roles(const UnitSpec& spec, const FileSystem& files, LooseFile& loose, Model& model) {
  RoleFormer former(*spec.settings, files, model);
  if (model.declared) {
    former.form_roles(Folder(sketch(model, *spec.settings)));
  } else if (spec.role != nullptr) {
    former.form_stated_role(*spec.role);
  } else if (spec.grouping == Grouping::OneRole) {
    Policies policies;
    for (const auto& document : model.documents) policies.push_back(&document->policy);
    former.add_stated_role(policies);
  } else if (spec.grouping == Grouping::EachPolicy) {
    for (const auto& document : model.documents) {
      if (document->policy.kind == Policy::Kind::Identity)
        former.add_stated_role({&document->policy});
    }
  } else if (loose.neighbours != nullptr) {
    former.form_roles(*loose.neighbours);
  } else {
    loose.sketches = sketch(model, *spec.settings);
    const bool needs_more = needs_folder(loose.sketches);
    if (needs_more && loose.may_wait) return false;
    const auto fits_a_workload = [](const Sketch& each) { return !each.claims.empty(); };
    if (needs_more || std::ranges::any_of(loose.sketches, fits_a_workload))
      former.form_roles(Folder(loose.sketches));
  }
  return true;
}

}  // namespace rolecall
