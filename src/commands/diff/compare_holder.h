// Compares the two versions of one role, user, group or resource.

#pragma once

#include "rolecall/commands/diff.h"
#include "rolecall/project/loader.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// One version of a unit. It is empty on a side that lacks the unit.
struct LoadedSide {
  std::unique_ptr<Loader> loader;
  const UnitSpec* spec = nullptr;
  Unit unit;
  std::optional<std::vector<Simulation>> simulated;

  /// The boundary and the SCPs that its settings give.
  const Layers& limits() const;
  /// The simulations of its workloads, which are made on first use.
  const std::vector<Simulation>& simulations();
};

struct HolderPair {
  std::string name;
  const Holder* before = nullptr;  // null on a side that lacks it
  const Holder* after = nullptr;
  bool may_be_another = false;  // their names differ in an unknown part
};

/// Returns nothing if there is no certain gain or loss. Adds what cannot be compared to `doubts`.
std::optional<HolderChange> compare_holder(const HolderPair& pair, LoadedSide& before,
                                           LoadedSide& after, std::vector<Doubt>& doubts);

/// Compares the SCPs that the settings give, level by level.
void compare_given_scps(const LoadedSide& before, const LoadedSide& after, Difference& difference);

// consequences.cpp

/// Adds the holder's workloads, the calls of theirs that its losses break, and the dangers that its
/// gains bring.
void add_consequences(const HolderPair& pair, LoadedSide& before, LoadedSide& after,
                      HolderChange& change);

}  // namespace rolecall
