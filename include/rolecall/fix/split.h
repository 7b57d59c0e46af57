// Splits a policy into read and write statements, and moves the reads that a workload needs out of
// conditions and resources that they cannot satisfy.

#pragma once

#include "rolecall/fix/policy_edit.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// A read action that a statement lists but whose Condition or Resource blocks a workload's call,
/// and the changes that would allow the call.
struct UnblockedRead {
  const catalog::Action* action = nullptr;
  std::vector<const Condition*> dropped;  // the conditions to remove
  std::vector<std::string> resources;     // the new Resource; empty to keep the statement's own
  /// The read reveals only metadata. Unblocking a read of data needs the user's decision.
  bool metadata = false;
};

/// The reads that `statement` blocks in these simulations, each with its remedy.
std::vector<UnblockedRead> unblocked_reads_of(const Statement& statement,
                                              std::span<const Simulation* const> simulations);

/// One of the statements that a statement is split into.
struct Part {
  enum class Side : uint8_t { Read, Write };
  Side side;
  EditableValue statement;
};

/// Splits the Allow `statement` into statements that together allow what it did, plus the `freed`
/// reads. `policy_edit` supplies unique Sids.
std::vector<Part> parts_of(const Statement& statement, const std::vector<UnblockedRead>& freed,
                           PolicyEdit& policy_edit);

struct Split {
  EditableValue whole;  // one policy with both the read and the write statements
  EditableValue reads;
  EditableValue writes;
  std::vector<std::string> freed;       // the read actions that were unblocked
  std::vector<std::string> kept_whole;  // each pattern that stays with the writes, and why
  std::vector<std::string> withheld;    // each read of data that stays blocked, and how to allow it
};

/// Splits `policy`, unblocking the metadata reads that `simulations` need. Every Deny goes into
/// both `reads` and `writes`.
Split split_policy(const Policy& policy, std::span<const Simulation* const> simulations);

}  // namespace rolecall
