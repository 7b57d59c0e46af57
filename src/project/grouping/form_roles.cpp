// Turns `RoleGrouper`'s groups, or the roles that the user listed, into `Role`s. A role's other
// files are imported as evidence: they affect the result, but are checked in their own units.

#include "form_roles.h"

#include "rolecall/import/import.h"
#include "rolecall/text/strings.h"

namespace rolecall {

namespace {

/// Whether a trust policy or a manifest can change which calls the workload makes.
bool wants_evidence(const Profile& profile) {
  return std::ranges::any_of(profile.modes,
                             [](const Mode& mode) { return !mode.services.empty(); }) ||
         std::ranges::any_of(profile.resources, &ResourceTemplate::describable);
}

/// Whether the file's role depends on other files in its folder. Most policies can be checked
/// alone.
bool needs_folder(const std::vector<PolicySummary>& summaries) {
  return std::ranges::any_of(summaries, [](const PolicySummary& summary) {
    const auto settled = [](const ProfileMatch& match) { return match.primary && match.complete; };
    const auto curious = [](const ProfileMatch& match) {
      return match.primary && wants_evidence(*match.profile);
    };
    if (summary.kind != PolicySummary::Kind::Identity ||
        std::ranges::any_of(summary.matches, curious))
      return true;
    return !summary.matches.empty() && !std::ranges::any_of(summary.matches, settled);
  });
}

/// The policies of the role that `summary` belongs to for the matched workload, primary policies
/// first. Empty if it belongs to none.
RoleGrouper::Summaries members_with(const PolicySummary& summary, const ProfileMatch& match,
                                    const RoleGrouper& grouper) {
  RoleGrouper::Summaries members =
      match.primary && match.complete ? std::vector{&summary} : grouper.role_of(summary, match);
  // Regroup from the primary policy, so that every file of a role gets the same members.
  if (!members.empty() && members[0] != &summary)
    members = grouper.role_of(*members[0], *members[0]->match_for(*match.profile));
  if (!contains(members, &summary))
    members = match.primary ? RoleGrouper::Summaries{&summary} : RoleGrouper::Summaries();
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

  /// `grouper` must hold this file's policy summaries.
  void form_roles(const RoleGrouper& grouper);
  /// Forms the role that an entry of the configuration's `roles` describes.
  void form_stated_role(const RoleSection& section);
  /// Adds a role of `policies`, which serves the workloads that the user named in the settings.
  Role& add_stated_role(const Policies& policies);

 private:
  using Documents = std::span<const std::unique_ptr<Document>>;

  /// The policy documents in a file. Any file but the unit's own is imported as evidence.
  Documents documents_of(const Path& path);
  const Policy* policy_of(const PolicySummary& summary);
  /// Finds or adds the loose role with these identity policies, and sets its trust policy if given.
  Role& role_with(const Policies& identity, const Policy* trust);
  /// Forms the role in which `summary` serves the matched workload, and returns whether it did. If
  /// `only_with` is set, the role is formed only if that is its trust policy.
  bool form_role(const PolicySummary& summary, const ProfileMatch& match,
                 const RoleGrouper& grouper, const PolicySummary* only_with = nullptr);
  void form_roles_of_trust(const PolicySummary& trust, const RoleGrouper& grouper);
  void form_roles_of_evidence(const PolicySummary& evidence, const RoleGrouper& grouper);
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

const Policy* RoleFormer::policy_of(const PolicySummary& summary) {
  const Documents documents = documents_of(summary.path);
  if (summary.index >= documents.size())
    throw Error(summary.path.shown() + " changed while it was read");
  return &documents[summary.index]->policy;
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
  if (trust != nullptr) role->layers.resource.assign(1, trust);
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

bool RoleFormer::form_role(const PolicySummary& summary, const ProfileMatch& match,
                           const RoleGrouper& grouper, const PolicySummary* only_with) {
  if (!match.primary && !match.stated &&
      std::ranges::any_of(summary.matches, &ProfileMatch::primary))
    return false;
  RoleGrouper::Summaries members = members_with(summary, match, grouper);
  // The user named the workload, so a policy that fits none of its roles (a stray) is still checked
  // against it. If the folder has a primary policy for the workload, the stray is a fragment that
  // only adds access; otherwise it is taken as the whole role.
  const bool stray = members.empty() && match.stated;
  const bool fragment = stray && grouper.has_primary(*match.profile);
  if (stray && model_.declared) return false;
  if (fragment && match.profile->dedicated && match.profile->forbidden.empty()) return false;
  if (stray) members.push_back(&summary);
  if (members.empty()) return false;

  const bool with_evidence = only_with != nullptr || wants_evidence(*match.profile);
  const Pairing pairing = with_evidence && !fragment ? grouper.trust_of(members, match) : Pairing();
  if (only_with != nullptr && pairing.trust != only_with) return false;
  Policies policies;
  for (const PolicySummary* member : members) policies.push_back(policy_of(*member));
  Role& role = role_with(policies, pairing.trust == nullptr ? nullptr : policy_of(*pairing.trust));
  role.name = summary.role;
  // A file may be a fragment for one workload, and the primary policy for another.
  role.gaps.resolve(Gap::Kind::Fragment);
  if (fragment) role.gaps.add(Gap::Kind::Fragment, {}, "the main policy");
  role.trust_guessed = pairing.guessed;
  if (match.stated) add_unique(role.stated, match.profile);
  if (pairing.trust != nullptr)
    add_accounts(role, grouper.accounts_of(*pairing.trust, members[0], &match));
  if (with_evidence) {
    for (const PolicySummary* file : nearest(grouper.evidence(), *members[0]))
      documents_of(file->path);
  }
  return true;
}

void RoleFormer::form_roles_of_trust(const PolicySummary& trust, const RoleGrouper& grouper) {
  bool paired = false;
  for (const PolicySummary* policy : nearest(grouper.identities(), trust)) {
    for (const ProfileMatch& match : policy->matches)
      paired = (match.primary && form_role(*policy, match, grouper, &trust)) || paired;
  }
  if (paired) return;
  Role& role = role_with({}, policy_of(trust));
  role.gaps.add(Gap::Kind::Fragment, {}, "the main policy");
  std::optional<ProfileMatch> stated;
  if (grouper.trusts().size() == 1 && !settings_.options().stated.empty()) {
    stated = ProfileMatch{.profile = settings_.options().stated[0], .stated = true};
    add_unique(role.stated, stated->profile);
  }
  add_accounts(role, grouper.accounts_of(trust, nullptr, stated ? &*stated : nullptr));
}

void RoleFormer::form_roles_of_evidence(const PolicySummary& evidence, const RoleGrouper& grouper) {
  for (const PolicySummary* trust : nearest(grouper.trusts(), evidence))
    form_roles_of_trust(*trust, grouper);
  for (const PolicySummary* policy : nearest(grouper.identities(), evidence)) {
    for (const ProfileMatch& match : policy->matches) {
      if (match.primary && wants_evidence(*match.profile)) form_role(*policy, match, grouper);
    }
  }
}

void RoleFormer::form_roles(const RoleGrouper& grouper) {
  for (const PolicySummary& summary : grouper.summaries_of(model_.sources[0]->path())) {
    for (const ProfileMatch& match : summary.matches) form_role(summary, match, grouper);
    if (summary.kind == PolicySummary::Kind::Trust) form_roles_of_trust(summary, grouper);
    if (summary.kind == PolicySummary::Kind::Evidence) form_roles_of_evidence(summary, grouper);
  }
}

}  // namespace

size_t count_role_parts(const Model& model) {
  return model.documents.size() + model.service_accounts.size() + model.resources.size();
}

bool form_roles(const UnitSpec& spec, const FileSystem& files, LooseFile& loose, Model& model) {
  RoleFormer former(*spec.settings, files, model);
  if (model.declared) {
    former.form_roles(RoleGrouper(summarise(model, *spec.settings)));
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
    loose.summaries = summarise(model, *spec.settings);
    const bool needs_more = needs_folder(loose.summaries);
    if (needs_more && loose.may_wait) return false;
    const auto fits_a_workload = [](const PolicySummary& each) { return !each.matches.empty(); };
    if (needs_more || std::ranges::any_of(loose.summaries, fits_a_workload))
      former.form_roles(RoleGrouper(loose.summaries));
  }
  return true;
}

}  // namespace rolecall
