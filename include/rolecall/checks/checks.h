// The entry point to the rules: `analyse` simulates a model's workloads, and `run_checks` turns the
// result into findings.

#pragma once

#include <unordered_map>
#include <vector>

#include "rolecall/finding/finding.h"
#include "rolecall/graph/graph.h"
#include "rolecall/workload/simulation.h"

namespace rolecall {

/// The input to every rule: a model, and the simulations of its workloads.
struct Analysis {
  const Model& model;
  ProfileRegistry profiles;
  std::vector<Simulation> simulations;
  AwsLocation location;      // as the user or the code states it
  Layers limits;             // the boundary and the SCPs that were given for every role
  bool with_fixes = false;   // making a fix takes time, so it is done only when one is wanted
  bool with_grants = false;  // record the statements behind findings; only a baseline needs them
  /// How many fixes have been attempted for each policy, so that the number can be capped.
  mutable std::unordered_map<const Policy*, size_t> fixes_made;

  /// Where a policy comes from, and which workloads depend on it.
  struct Use {
    const Document* document = nullptr;
    std::vector<const Simulation*> simulations;  // of the roles that it is attached to
  };
  std::unordered_map<const Policy*, Use> uses;

  const Document& document_of(const Policy& policy) const;
  std::span<const Simulation* const> simulations_with(const Policy& policy) const;
  /// The first simulation of a role that has `policy`, or null if no known workload uses the
  /// policy.
  const Simulation* simulation_of(const Policy& policy) const;
  std::vector<const Simulation*> simulations_of(const Role& role) const;
};

Analysis analyse(const Model& model, const WorkloadOptions& options);

/// Builds the graph of what each role can reach, which the rule escalation-path searches.
AccessGraph access_graph(const Analysis& analysis);

/// A grant that rules/dangers.yaml lists.
struct DangerousGrant {
  std::string_view effect;
  std::string_view action;
  bool is_account_admin = false;
};

/// The dangers that a role's policies allow, worst first, whatever workload it runs.
std::vector<DangerousGrant> dangerous_grants(const Role& role, const Model& model);

struct CheckResults {
  std::vector<Finding> findings;  // no rule reports a statement twice
  size_t undecided = 0;           // checks that a gap kept from being made
};

/// Runs every rule.
CheckResults run_checks(const Analysis& analysis);

/// The finding for a file that does not parse.
Finding syntax_finding(const SyntaxError& error);

}  // namespace rolecall
