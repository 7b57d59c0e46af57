#pragma once

// Parts reads from writes, and frees the reads that a workload needs from what blocks them.

#include "rolecall/fix/policy_edit.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// A read that a statement grants in vain, and the grant that would work.
struct UnblockedRead {
  const catalog::Action* action = nullptr;
  std::vector<const Condition*> dropped;
  std::vector<std::string> resources;  // empty: the statement's own
  bool metadata = false;               // else it reads data, and freeing it needs a decision
};

std::vector<UnblockedRead> unblocked_reads_of(const Statement& statement,
                                              std::span<const Simulation* const> simulations);

struct Part {
  enum class Side : uint8_t { Read, Write };
  Side side;
  EditableValue statement;
};

/// Statements that together allow what the Allow `statement` does, and the `freed` reads.
std::vector<Part> parts_of(const Statement& statement, const std::vector<UnblockedRead>& freed,
                           PolicyEdit& policy_edit);

struct Split {
  EditableValue whole;
  EditableValue reads;
  EditableValue writes;
  std::vector<std::string> freed;
  std::vector<std::string> kept_whole;  // each pattern that stays with the writes, and why
  std::vector<std::string> withheld;    // each read of data that stays blocked, and its cure
};

/// Every Deny goes into both `reads` and `writes`.
Split split_policy(const Policy& policy, std::span<const Simulation* const> simulations);

}  // namespace rolecall
