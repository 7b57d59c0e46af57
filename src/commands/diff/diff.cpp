// `rolecall diff`: opens both sides, compares them as trees or as single units, and drops repeats.

#include "rolecall/commands/diff.h"

#include "compare_trees.h"
#include "compare_unit.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

UnitSpec named_unit(Side& side) {
  return discover(side.project(), side.files(), side.roots(), Grouping::EachPolicy).units.at(0);
}

/// One change shows up once for each module that calls its module, and for each variable file.
void drop_repeats(Difference& difference) {
  std::set<std::tuple<std::string, bool, Place, std::string, std::vector<std::string>>> seen;
  for (HolderChange& holder : difference.holders) {
    for (std::vector<AccessChange>* changes : {&holder.gained, &holder.lost}) {
      std::erase_if(*changes, [&](const AccessChange& change) {
        return !seen.emplace(holder.name, changes == &holder.gained, change.place, change.terms,
                             change.actions)
                    .second;
      });
    }
  }
  std::erase_if(difference.holders, [](const HolderChange& holder) {
    return holder.gained.empty() && holder.lost.empty();
  });

  std::vector<Doubt> merged;
  std::map<std::string, size_t> by_reason;  // the two directions give one reason at two places
  for (Doubt& doubt : difference.doubts) {
    const auto [entry, is_new] = by_reason.try_emplace(
        doubt.reason + std::string(after_last(doubt.place.path, ':')), merged.size());
    if (is_new) merged.push_back(doubt);
    merged[entry->second].may_gain |= doubt.may_gain;
    merged[entry->second].may_lose |= doubt.may_lose;
  }
  std::ranges::sort(merged);
  difference.doubts = std::move(merged);
}

}  // namespace

bool Difference::has_gains() const {
  return std::ranges::any_of(holders,
                             [](const HolderChange& holder) { return !holder.gained.empty(); });
}

bool Difference::has_losses() const {
  return std::ranges::any_of(holders,
                             [](const HolderChange& holder) { return !holder.lost.empty(); });
}

Relation Difference::relation() const {
  const bool may_lose = std::ranges::any_of(doubts, &Doubt::may_lose);
  if (has_gains()) {
    if (has_losses()) return Relation::Incomparable;
    return may_lose ? Relation::Unknown : Relation::Wider;
  }
  if (std::ranges::any_of(doubts, &Doubt::may_gain)) return Relation::Unknown;
  return has_losses() || may_lose ? Relation::Narrower : Relation::Equal;
}

Difference diff(const DiffOptions& options, const FileSystem& files) {
  Sides sides(options, files);
  Side& old_side = *sides.old_side;
  Side& new_side = *sides.new_side;
  Difference difference =
      sides.changes ? compare_trees(old_side, new_side, *sides.changes)
                    : compare_unit({named_unit(old_side), named_unit(new_side)}, old_side, new_side)
                          .difference;
  drop_repeats(difference);
  return difference;
}

}  // namespace rolecall
