#include "folder.h"

#include <ranges>
#include <tuple>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

constexpr size_t kNearest = 32;

auto place(const Sketch& sketch) { return std::tie(sketch.path, sketch.index); }

/// How alike two files' names are, at their starts and at their ends.
size_t likeness(const Sketch& a, const Sketch& b) {
  const std::string_view first = a.path.key();
  const std::string_view second = b.path.key();
  const auto end =
      std::ranges::mismatch(std::views::reverse(first), std::views::reverse(second)).in1;
  return common_prefix(first, second) + static_cast<size_t>(end - first.rbegin());
}

bool overlap_much(const std::vector<bool>& a, const std::vector<bool>& b) {
  ptrdiff_t shared = 0;
  for (size_t i = 0; i < a.size(); ++i) shared += static_cast<int>(a[i] && b[i]);
  return shared * 3 >
         std::min(std::count(a.begin(), a.end(), true), std::count(b.begin(), b.end(), true));
}

/// Two attempts at the same job, such as dev's and prod's, and not two parts of one.
bool are_rivals(const Sketch& a, const Sketch& b, const Profile& profile) {
  const Claim& first = *a.claim_on(profile);
  const Claim& second = *b.claim_on(profile);
  const auto differ = [](const std::string& x, const std::string& y) {
    return !x.empty() && !y.empty() && x != y;
  };
  return first.complete || second.complete || differ(first.cluster, second.cluster) ||
         differ(a.role, b.role) || overlap_much(first.working, second.working) ||
         (first.lead && second.lead && overlap_much(first.granted, second.granted));
}

}  // namespace

std::span<const Sketch* const> nearest(const Folder::Sketches& sorted, const Sketch& to) {
  const auto found =
      std::ranges::partition_point(sorted, [&](const Sketch* s) { return place(*s) < place(to); });
  return {found - std::min<ptrdiff_t>(kNearest, found - sorted.begin()),
          found + std::min<ptrdiff_t>(kNearest, sorted.end() - found)};
}

std::span<const Sketch> Folder::sketches_of(const Path& path) const {
  return std::ranges::equal_range(sketches_, path, {}, &Sketch::path);
}

bool Folder::has_lead(const Profile& profile) const {
  const auto found = claimants_.find(&profile);
  return found != claimants_.end() && std::ranges::any_of(found->second, [&](const Sketch* sketch) {
           return sketch->claim_on(profile)->lead;
         });
}

Folder::Folder(std::vector<Sketch> sketches) : sketches_(std::move(sketches)) {
  std::ranges::sort(sketches_, {}, place);
  for (const Sketch& sketch : sketches_) {
    if (sketch.kind == Sketch::Kind::Identity) identities_.push_back(&sketch);
    if (sketch.kind == Sketch::Kind::Trust) trusts_.push_back(&sketch);
    if (sketch.kind == Sketch::Kind::Evidence) evidence_.push_back(&sketch);
    for (const Claim& claim : sketch.claims) {
      if (claim.lead || !claim.broad) claimants_[claim.profile].push_back(&sketch);
    }
  }
}

std::vector<const Sketch*> Folder::role_of(const Sketch& policy, const Claim& claim) const {
  const Profile& profile = *claim.profile;
  const auto found = claimants_.find(&profile);
  if (found == claimants_.end() || (claim.broad && !claim.lead)) return {};

  const auto near = nearest(found->second, policy);
  std::vector<const Sketch*> candidates(near.begin(), near.end());
  std::erase_if(candidates, [&](const Sketch* other) { return place(*other) == place(policy); });
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](const Sketch* other) { return likeness(policy, *other); });

  std::vector<const Sketch*> role = {&policy};
  for (const Sketch* candidate : candidates) {
    const auto is_rival = [&](const Sketch* member) {
      return are_rivals(*member, *candidate, profile);
    };
    const auto has_better_partner = [&](const Sketch* other) {
      return other != candidate && likeness(*other, *candidate) > likeness(policy, *candidate) &&
             are_rivals(*other, policy, profile) && !are_rivals(*other, *candidate, profile);
    };
    // A broad policy may lead a role, but never fills another's gap.
    const bool hides_gap = candidate->claim_on(profile)->broad && claim.lead;
    if (!hides_gap && std::ranges::none_of(role, is_rival) &&
        std::ranges::none_of(candidates, has_better_partner)) {
      role.push_back(candidate);
    }
  }
  const auto is_part = [&](const Sketch* member) { return !member->claim_on(profile)->lead; };
  std::ranges::sort(role, {}, [&](const Sketch* member) {
    return std::tuple_cat(std::tuple(is_part(member)), place(*member));
  });
  if (is_part(role[0])) role.clear();
  return role;
}

}  // namespace rolecall
