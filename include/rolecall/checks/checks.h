#pragma once

#include <unordered_map>
#include <vector>

#include "rolecall/finding/finding.h"
#include "rolecall/graph/graph.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// What the rules look at.
struct Analysis {
  const Model& model;
  ProfileRegistry profiles;
  std::vector<Simulation> simulations;
  AwsLocation location;      // as the user or the code states it
  Layers limits;             // the boundary and the SCPs that were given for every role
  bool with_fixes = false;   // making a fix takes time, so it is done only when one is wanted
  bool with_grants = false;  // likewise: only a baseline needs the grant behind each finding
  mutable std::unordered_map<const Policy*, size_t> fixes_made;

  struct Use {
    const Document* document = nullptr;
    std::vector<const Simulation*> simulations;  // of the roles that it is attached to
  };
  std::unordered_map<const Policy*, Use> uses;

  const Document& document_of(const Policy& policy) const;
  std::span<const Simulation* const> simulations_with(const Policy& policy) const;
  /// The first roll of a role that has `policy`, or null if it serves none of our workloads.
  const Simulation* simulation_of(const Policy& policy) const;
  std::vector<const Simulation*> simulations_of(const Role& role) const;
};

Analysis analyse(const Model& model, const WorkloadOptions& options);

AccessGraph access_graph(const Analysis& analysis);

struct CheckResults {
  std::vector<Finding> findings;  // no rule reports a statement twice
  size_t undecided = 0;           // checks that a gap kept from being made
};

/// Runs every rule.
CheckResults run_checks(const Analysis& analysis);

Finding syntax_finding(const SyntaxError& error);

}  // namespace rolecall
