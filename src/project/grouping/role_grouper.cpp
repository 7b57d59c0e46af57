// Groups identity policies that complement each other for one workload, preferring similar file
// names. Alternatives, such as dev's and prod's copies of a policy, stay in separate roles.

#include "role_grouper.h"

#include <ranges>
#include <tuple>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr size_t kNearest = 32;

auto place(const PolicySummary& summary) { return std::tie(summary.path, summary.index); }

/// How alike two files' names are, at their starts and at their ends.
size_t likeness(const PolicySummary& a, const PolicySummary& b) {
  const std::string_view first = a.path.key();
  const std::string_view second = b.path.key();
  const auto end =
      std::ranges::mismatch(std::views::reverse(first), std::views::reverse(second)).in1;
  return common_prefix(first, second) + static_cast<size_t>(end - first.rbegin());
}

/// Whether the two sets of calls share more than a third of the smaller one.
bool overlap_much(const std::vector<bool>& a, const std::vector<bool>& b) {
  ptrdiff_t shared = 0;
  for (size_t i = 0; i < a.size(); ++i) shared += static_cast<int>(a[i] && b[i]);
  return shared * 3 >
         std::min(std::count(a.begin(), a.end(), true), std::count(b.begin(), b.end(), true));
}

/// Whether two policies are alternatives, such as dev's and prod's, rather than parts of one role.
bool are_rivals(const PolicySummary& a, const PolicySummary& b, const Profile& profile) {
  const ProfileMatch& first = *a.match_for(profile);
  const ProfileMatch& second = *b.match_for(profile);
  const auto differ = [](const std::string& x, const std::string& y) {
    return !x.empty() && !y.empty() && x != y;
  };
  return first.complete || second.complete || differ(first.cluster, second.cluster) ||
         differ(a.role, b.role) || overlap_much(first.working, second.working) ||
         (first.primary && second.primary && overlap_much(first.granted, second.granted));
}

}  // namespace

std::span<const PolicySummary* const> nearest(const RoleGrouper::Summaries& sorted,
                                              const PolicySummary& to) {
  const auto found = std::ranges::partition_point(
      sorted, [&](const PolicySummary* s) { return place(*s) < place(to); });
  return {found - std::min<ptrdiff_t>(kNearest, found - sorted.begin()),
          found + std::min<ptrdiff_t>(kNearest, sorted.end() - found)};
}

std::span<const PolicySummary> RoleGrouper::summaries_of(const Path& path) const {
  return std::ranges::equal_range(summaries_, path, {}, &PolicySummary::path);
}

bool RoleGrouper::has_primary(const Profile& profile) const {
  const auto found = matching_.find(&profile);
  return found != matching_.end() &&
         std::ranges::any_of(found->second, [&](const PolicySummary* summary) {
           return summary->match_for(profile)->primary;
         });
}

RoleGrouper::RoleGrouper(std::vector<PolicySummary> summaries) : summaries_(std::move(summaries)) {
  std::ranges::sort(summaries_, {}, place);
  for (const PolicySummary& summary : summaries_) {
    if (summary.kind == PolicySummary::Kind::Identity) identities_.push_back(&summary);
    if (summary.kind == PolicySummary::Kind::Trust) trusts_.push_back(&summary);
    if (summary.kind == PolicySummary::Kind::Evidence) evidence_.push_back(&summary);
    for (const ProfileMatch& match : summary.matches) {
      if (match.primary || !match.broad) matching_[match.profile].push_back(&summary);
    }
  }
}

std::vector<const PolicySummary*> RoleGrouper::role_of(const PolicySummary& policy,
                                                       const ProfileMatch& match) const {
  const Profile& profile = *match.profile;
  const auto found = matching_.find(&profile);
  if (found == matching_.end() || (match.broad && !match.primary)) return {};

  const auto near = nearest(found->second, policy);
  std::vector<const PolicySummary*> candidates(near.begin(), near.end());
  std::erase_if(candidates,
                [&](const PolicySummary* other) { return place(*other) == place(policy); });
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](const PolicySummary* other) { return likeness(policy, *other); });

  std::vector<const PolicySummary*> role = {&policy};
  for (const PolicySummary* candidate : candidates) {
    const auto is_rival = [&](const PolicySummary* member) {
      return are_rivals(*member, *candidate, profile);
    };
    const auto has_better_partner = [&](const PolicySummary* other) {
      return other != candidate && likeness(*other, *candidate) > likeness(policy, *candidate) &&
             are_rivals(*other, policy, profile) && !are_rivals(*other, *candidate, profile);
    };
    // A broad policy can be a role's primary policy, but is never added to another primary policy,
    // where it would hide a missing action.
    const bool hides_gap = candidate->match_for(profile)->broad && match.primary;
    if (!hides_gap && std::ranges::none_of(role, is_rival) &&
        std::ranges::none_of(candidates, has_better_partner)) {
      role.push_back(candidate);
    }
  }
  const auto is_part = [&](const PolicySummary* member) {
    return !member->match_for(profile)->primary;
  };
  std::ranges::sort(role, {}, [&](const PolicySummary* member) {
    return std::tuple_cat(std::tuple(is_part(member)), place(*member));
  });
  if (is_part(role[0])) role.clear();
  return role;
}

}  // namespace rolecall
