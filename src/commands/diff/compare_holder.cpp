// Compares a holder's policies, assignments and gaps. Each is looked at in two directions, as a
// loss is a gain from the new side to the old.

#include "compare_holder.h"

#include <ranges>

#include "policy_changes.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

using OtherGrants = Holder::OtherGrants;

/// A holder on one side. If that side lacks it, `holder` is empty.
struct HolderSide {
  const Holder& holder;
  const Model& model;
  const Policies& given_boundary;
  bool is_gone;  // the other side declares it and this one does not, so it does not exist
};

std::vector<uint64_t> fingerprints_of(const Holder& holder) {
  std::vector<uint64_t> all(std::from_range,
                            holder.grants | std::views::transform(&Grant::fingerprint));
  std::ranges::sort(all);
  return all;
}

bool are_same_policies(const Policies& a, const Policies& b) {
  const auto text = [](const Policy* policy) { return policy->node->span.text(); };
  return std::ranges::equal(a, b, {}, text, text);
}

/// Whether every condition of `part` is among those of `whole`.
bool is_implied(std::string_view part, std::string_view whole) {
  return std::ranges::all_of(symbols_in(part),
                             [&](std::string_view mark) { return whole.contains(mark); });
}

bool covers(const Assignment& had, const Assignment& wanted) {
  const auto includes = [&](const std::string& pattern) { return glob(pattern, wanted.what); };
  return is_implied(had.guard, wanted.guard) &&
         (had.what == wanted.what || std::ranges::any_of(had.includes, includes));
}

std::vector<const Assignment*> assignments_beyond(const Holder& from, const Holder& to) {
  std::vector<const Assignment*> added;
  for (const Assignment& each : to.assignments) {
    const auto covers_it = [&](const Assignment& had) { return covers(had, each); };
    if (std::ranges::none_of(from.assignments, covers_it)) added.push_back(&each);
  }
  return added;
}

/// Whether being in the group may cut a member's other access.
bool may_restrict(const Model& model, const std::string& group) {
  const auto found = model.holders.find(group);
  if (found == model.holders.end() || !found->second.declared || !found->second.gaps.all().empty())
    return true;
  return std::ranges::any_of(found->second.grants, [](const Grant& grant) {
    return !std::ranges::all_of(grant.policy->statements, &Statement::allows);
  });
}

/// Finds what `to` has and `from` lacks.
class GainSearch {
 public:
  GainSearch(const std::string& name, const HolderSide& from, const HolderSide& to)
      : name_(name), from_(from), to_(to) {}

  PolicyChanges run() && {
    if (to_.is_gone) return {};
    add_policies();
    add_assignments();
    if (!from_.is_gone && from_.holder.declared && to_.holder.declared &&
        !is_implied(from_.holder.guard, to_.holder.guard) && changes_.found.empty() &&
        (!to_.holder.grants.empty() || !to_.holder.gaps.all().empty()))
      changes_.doubts.push_back(
          {place_at(to_.holder.span), "the condition on which it exists changes"});
    return std::move(changes_);
  }

 private:
  Layers layers_of(const HolderSide& version, bool with_boundary) {
    Layers layers{.identity = comparer_.guarded(version.holder, Grant::Use::Permissions)};
    if (!with_boundary) return layers;
    layers.boundary = comparer_.guarded(version.holder, Grant::Use::Boundary);
    const bool is_identity =
        name_.starts_with("role ") ||
        (!version.model.declared && std::ranges::all_of(layers.identity, [](const Policy* policy) {
          return policy->kind == Policy::Kind::Identity;
        }));
    if (layers.boundary.empty() && is_identity) layers.boundary = version.given_boundary;
    return layers;
  }

  static bool has_open_boundary(const Holder& holder) {
    return holder.gaps.could_hide(Hidden::Boundary) ||
           std::ranges::any_of(holder.grants, [](const Grant& grant) {
             return grant.use == Grant::Use::Boundary && !grant.guard.empty();
           });
  }

  void add_policies() {
    const Holder& from = from_.holder;
    const Holder& to = to_.holder;
    if (fingerprints_of(from) == fingerprints_of(to) &&
        are_same_policies(from_.given_boundary, to_.given_boundary))
      return;
    const OtherGrants others =
        from_.is_gone ? OtherGrants::None : std::max(from.other_grants, to.other_grants);
    // A boundary that is partly unknown, or may be absent, cannot be relied on to stop anything.
    const bool is_bounded = !has_open_boundary(from) && !has_open_boundary(to);
    comparer_.add_gains(layers_of(from_, is_bounded), layers_of(to_, is_bounded), others, changes_);
    if (!is_bounded && !from_.is_gone) {
      const Comparison limits = compare(comparer_.guarded(from, Grant::Use::Boundary),
                                        comparer_.guarded(to, Grant::Use::Boundary));
      const bool had_one = has_open_boundary(from) || !layers_of(from_, true).boundary.empty();
      if (limits.relation != Relation::Equal && had_one)
        changes_.doubts.push_back(
            {place_at(to.span), "its permissions boundary changes, and is not wholly known"});
    }
    comparer_.add_gains({.identity = comparer_.guarded(from, Grant::Use::Trust)},
                        {.identity = comparer_.guarded(to, Grant::Use::Trust)},
                        !from_.is_gone && to.gaps.could_hide(Hidden::AttachedPolicy)
                            ? OtherGrants::Likely
                            : OtherGrants::None,
                        changes_);
  }

  void add_assignments() {
    const std::vector<const Assignment*> dropped = assignments_beyond(to_.holder, from_.holder);
    for (const Assignment* added : assignments_beyond(from_.holder, to_.holder)) {
      const auto may_be_it = [&](const Assignment* old) {
        return old->what == added->what || may_overlap(escaped(old->what), escaped(added->what));
      };
      const std::string terms = added->what + guard_words(added->guard);
      if (std::ranges::any_of(dropped, may_be_it)) {
        changes_.doubts.push_back(
            {place_at(added->span), format_text("it {}, which may or may not be new", terms)});
      } else {
        changes_.found.push_back({.terms = terms, .place = place_at(added->span)});
      }
    }
    for (const Assignment* old : dropped) {
      if (!old->source.empty() && may_restrict(from_.model, old->source))
        changes_.doubts.push_back(
            {place_at(old->span),
             format_text("its membership of {} changes, whose Deny statements may limit it",
                         old->source)});
    }
  }

  const std::string& name_;
  const HolderSide& from_;
  const HolderSide& to_;
  PolicyComparer comparer_;
  PolicyChanges changes_;
};

/// The gaps of `holder` that `other` does not have.
std::vector<const Gap*> gaps_beyond(const Holder& other, const Holder& holder) {
  std::set<uint64_t> known;
  for (const Gap& gap : other.gaps.all()) known.insert(gap.fingerprint);
  std::vector<const Gap*> gaps;
  for (const Gap& gap : holder.gaps.all()) {
    const bool matters = gap.kind != Gap::Kind::Context || (holder.declared && other.declared);
    if (matters && !known.contains(gap.fingerprint)) gaps.push_back(&gap);
  }
  return gaps;
}

void add_changed_gaps(const std::string& name, const HolderSide& before, const HolderSide& after,
                      std::vector<Doubt>& doubts) {
  const std::vector<const Gap*> added = gaps_beyond(before.holder, after.holder);
  std::vector<const Gap*> changed = added;
  changed.append_range(gaps_beyond(after.holder, before.holder));
  if (changed.empty()) return;
  std::vector<std::string_view> parts;
  for (const Gap* gap : changed) add_unique(parts, gap->what);
  const auto is_boundary = [](const Gap* gap) { return gap->kind == Gap::Kind::UnreadBoundary; };
  const bool had_boundary =
      !before.given_boundary.empty() || before.holder.gaps.could_hide(Hidden::Boundary) ||
      std::ranges::contains(before.holder.grants, Grant::Use::Boundary, &Grant::use);
  const bool only_limits = !had_boundary && std::ranges::all_of(changed, is_boundary);
  std::string reason =
      format_text("{}: a change to {} cannot be compared", name, join_words(parts, "and", 4));
  if (!before.holder.span || !after.holder.span) {
    const Holder& only = before.holder.span ? before.holder : after.holder;
    if (only.gaps.all()[0].kind == Gap::Kind::Uncompared && !only.declared && only.grants.empty())
      reason =
          format_text("{} is {}, and cannot be read", name, before.holder.span ? "removed" : "new");
  }
  doubts.push_back({place_at(changed[0]->span), std::move(reason), !after.is_gone && !only_limits,
                    !before.is_gone});
}

}  // namespace

const Layers& LoadedSide::limits() const {
  static const Layers none;
  return spec == nullptr ? none : spec->settings->limits();
}

std::optional<HolderChange> compare_holder(const HolderPair& pair, LoadedSide& before,
                                           LoadedSide& after, std::vector<Doubt>& doubts) {
  const auto is_compared_elsewhere = [](const Holder* holder) {
    return holder == nullptr || holder->is_attached_policy;
  };
  if (is_compared_elsewhere(pair.before) && is_compared_elsewhere(pair.after)) return std::nullopt;
  static const Holder absent{.other_grants = OtherGrants::None};
  const auto version = [](const Holder* own, const Holder* other, const LoadedSide& side,
                          const LoadedSide& other_side) {
    return HolderSide{own != nullptr ? *own : absent, side.unit.model,
                      (side.spec != nullptr ? side : other_side).limits().boundary,
                      own == nullptr && other->declared};
  };
  const HolderSide old_version = version(pair.before, pair.after, before, after);
  const HolderSide stated = version(pair.after, pair.before, after, before);
  // Naming a boundary in the settings limits nothing in AWS, so a change cannot hide behind one
  // that it names itself.
  const HolderSide new_version{
      stated.holder, stated.model,
      old_version.given_boundary.empty() ? old_version.given_boundary : stated.given_boundary,
      stated.is_gone};
  const Place place = place_at((pair.after != nullptr ? pair.after : pair.before)->span);

  PolicyChanges gains = GainSearch(pair.name, old_version, new_version).run();
  PolicyChanges losses = GainSearch(pair.name, new_version, old_version).run();
  for (const PolicyChanges* changes : {&gains, &losses}) {
    for (const Doubt& doubt : changes->doubts) {
      doubts.push_back({doubt.place.path.empty() ? place : doubt.place,
                        format_text("{}: {}", pair.name, doubt.reason), changes == &gains,
                        changes == &losses});
    }
  }
  add_changed_gaps(pair.name, old_version, new_version, doubts);
  if (pair.may_be_another)
    doubts.push_back(
        {place, format_text("{}: its name may change, which would make it another", pair.name)});
  if (gains.found.empty() && losses.found.empty()) return std::nullopt;
  HolderChange change{
      .name = pair.name, .gained = std::move(gains.found), .lost = std::move(losses.found)};
  add_consequences(pair, before, after, change);
  return change;
}

void compare_given_scps(const LoadedSide& before, const LoadedSide& after, Difference& difference) {
  const std::vector<Policies>& old_levels = before.limits().scp;
  const std::vector<Policies>& new_levels = after.limits().scp;
  if (before.spec == nullptr || after.spec == nullptr) return;
  for (size_t i = 0; i < std::max(old_levels.size(), new_levels.size()); ++i) {
    // An SCP limits every grant, as a boundary does.
    const auto layers = [&](const std::vector<Policies>& levels) {
      return Layers{.identity = {allow_everything()},
                    .boundary = i < levels.size() ? levels[i] : Policies()};
    };
    const std::array sides = {layers(old_levels), layers(new_levels)};
    if (are_same_policies(sides[0].boundary, sides[1].boundary)) continue;
    std::array<PolicyChanges, 2> changes;
    PolicyComparer comparer;
    comparer.add_gains(sides[0], sides[1], OtherGrants::None, changes[0]);
    comparer.add_gains(sides[1], sides[0], OtherGrants::None, changes[1]);
    for (const PolicyChanges& each : changes) difference.doubts.append_range(each.doubts);
    if (!changes[0].found.empty() || !changes[1].found.empty())
      difference.holders.push_back(
          {.name = format_text("every role under the SCP of level {}", i + 1),
           .gained = std::move(changes[0].found),
           .lost = std::move(changes[1].found)});
  }
}

}  // namespace rolecall
