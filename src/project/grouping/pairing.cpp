// Pairs a loose role with a trust policy and service accounts from its folder. It goes by role and
// file names, then by the workload's usual service account, then by there being only one choice.

#include <set>

#include "role_grouper.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// The words that distinguish a file's or a role's name. For example, "karpenter-trust-policy.json"
/// and "KarpenterRole" both give {"karpenter"}.
std::set<std::string> name_words(std::string_view name) {
  constexpr auto kGeneric = std::to_array<std::string_view>(
      {"",         "trust",        "assume",        "role",        "policy",
       "policies", "relationship", "relationships", "document",    "doc",
       "iam",      "irsa",         "permission",    "permissions", "inline",
       "read",     "write",        "json",          "yaml",        "yml",
       "tpl",      "tftpl",        "tmpl",          "template",    "aws",
       "eks",      "sa",           "serviceaccount"});
  std::set<std::string> words;
  std::string word;
  char previous = ' ';
  for (const char c : std::string(after_last(name, '/')) + ".") {
    const bool hump = c >= 'A' && c <= 'Z' && previous >= 'a' && previous <= 'z';
    if (hump || !is_alphanumeric(c)) {
      if (!contains(kGeneric, word)) words.insert(word);
      word.clear();
    }
    if (is_alphanumeric(c)) word += to_lower(c);
    previous = c;
  }
  return words;
}

bool names_agree(const PolicySummary& a, const PolicySummary& b) {
  if (!a.role.empty() && !b.role.empty()) return a.role == b.role;
  const std::set<std::string> words = name_words(a.role.empty() ? a.path.key() : a.role);
  return !words.empty() && words == name_words(b.role.empty() ? b.path.key() : b.role);
}

/// Whether the trust policy admits the kind of caller that the workload is.
bool suits(const PolicySummary& trust, const Profile& profile) {
  const auto admitted = [&](std::string_view service) { return contains(trust.services, service); };
  const auto by_mode = [&](const Mode& mode) {
    return std::ranges::any_of(mode.services, admitted);
  };
  return profile.service_accounts.empty() ? std::ranges::any_of(profile.modes, by_mode)
                                          : trust.for_pods;
}

template <typename Items, typename Test>
const PolicySummary* only(const Items& summaries, const Test& test) {
  return std::ranges::count_if(summaries, test) == 1 ? *std::ranges::find_if(summaries, test)
                                                     : nullptr;
}

}  // namespace

Pairing RoleGrouper::trust_of(const std::vector<const PolicySummary*>& members,
                              const ProfileMatch& match) const {
  const PolicySummary& primary = *members[0];
  const Profile& profile = *match.profile;
  const auto near = nearest(trusts_, primary);
  const auto names_its_account = [&](const PolicySummary* trust) {
    return std::ranges::any_of(trust->accounts, [&](const auto& account) {
      return profile.runs_as(account.name) == Truth::Yes;
    });
  };
  if (const PolicySummary* named =
          only(near, [&](const PolicySummary* trust) { return names_agree(*trust, primary); })) {
    // Similar file names alone make the pairing a guess. Other evidence must confirm it.
    const bool confirmed = (!named->role.empty() && !primary.role.empty()) ||
                           names_its_account(named) || (match.stated && trusts_.size() == 1);
    return {named, !confirmed};
  }

  const auto is_free = [&](const PolicySummary* trust) {
    const bool other_role = !trust->role.empty() && !primary.role.empty();
    return !other_role &&
           std::ranges::none_of(nearest(identities_, *trust), [&](const PolicySummary* other) {
             return !contains(members, other) && names_agree(*trust, *other);
           });
  };
  const auto is_rival = [&](const PolicySummary* other) {
    return !contains(members, other) && other->match_for(profile)->primary;
  };
  const auto matching = matching_.find(&profile);
  if (matching != matching_.end() &&
      std::ranges::any_of(nearest(matching->second, primary), is_rival))
    return {};

  const auto for_its_account = [&](const PolicySummary* trust) {
    return is_free(trust) && names_its_account(trust);
  };
  if (const PolicySummary* found = only(near, for_its_account)) return {found, false};
  if (trusts_.size() != 1 || !is_free(trusts_[0])) return {};
  if (match.stated) return {trusts_[0], false};
  return identities_.size() == members.size() && suits(*trusts_[0], profile)
             ? Pairing{trusts_[0], true}
             : Pairing();
}

std::vector<AccountPairing> RoleGrouper::accounts_of(const PolicySummary& trust,
                                                     const PolicySummary* primary,
                                                     const ProfileMatch* match) const {
  std::vector<AccountPairing> all;
  for (const PolicySummary* file : nearest(evidence_, trust)) {
    for (const ServiceAccount& account : file->accounts) all.push_back({file, &account});
  }
  const std::string& role = primary != nullptr && trust.role.empty() ? primary->role : trust.role;
  const auto pick = [&](bool guessed, const auto& test) {
    std::vector<AccountPairing> found;
    for (const AccountPairing& each : all) {
      if (test(*each.account)) found.push_back({each.file, each.account, guessed});
    }
    return found;
  };
  if (!role.empty())
    return pick(false, [&](const ServiceAccount& account) {
      return after_last(account.role_arn, '/') == role;
    });

  // Service accounts that name different roles are for different environments. These files are for
  // only one of them, and we cannot tell which, so none is paired.
  const auto for_one_role = [](const std::vector<AccountPairing>& found) {
    return !found.empty() && std::ranges::all_of(found, [&](const AccountPairing& each) {
      return each.account->role_arn == found[0].account->role_arn;
    });
  };
  auto found = pick(true, [&](const ServiceAccount& account) {
    return names_agree(trust, {.role = account.role_arn});
  });
  if (found.empty() && match != nullptr)
    found = pick(!match->stated, [&](const ServiceAccount& account) {
      return match->profile->runs_as(account.name) == Truth::Yes;
    });
  if (found.empty() && trusts_.size() == 1 && (trust.for_pods || match != nullptr) &&
      identities_.size() <= 1 && (match == nullptr || match->profile->dedicated)) {
    found = pick(true, [](const ServiceAccount& /*account*/) { return true; });
  }
  return for_one_role(found) ? found : std::vector<AccountPairing>();
}

}  // namespace rolecall
