// Reports unconditional grants of a whole service (such as `s3:*` on `*`), and broad grants through
// NotAction or NotResource.

#include "synthetic_request.h"

namespace rolecall {

void check_broad_access(const Document& document, const Analysis& analysis, Findings& findings) {
  const Policy& policy = document.policy;
  const Simulation* simulation = analysis.simulation_of(policy);
  const auto is_dedicated = [](const Simulation* other) { return other->profile().dedicated; };
  // Skip a role that only dedicated controllers use: unneeded-write reports its excess grants.
  if (policy.kind != Policy::Kind::Identity ||
      (simulation != nullptr &&
       std::ranges::all_of(analysis.simulations_of(*simulation->role), is_dedicated)))
    return;
  Span first;
  std::vector<std::string> names;
  for (const Statement& statement : policy.statements) {
    if (!statement.allows || !statement.conditions.empty() ||
        (!statement.on_every_resource() && !statement.resources.negated))
      continue;
    const auto add = [&](Span span, std::string_view name) {
      if (names.empty()) first = span;
      names.emplace_back(name);
    };
    if (statement.actions.negated)
      add(statement.actions.node->key_span(), "everything that NotAction does not list");
    if (statement.resources.negated)
      add(statement.resources.node->key_span(),
          "actions on everything that NotResource does not list");
    for (const ActionPattern& pattern : statement.actions.items) {
      if (!statement.actions.negated && !pattern.exact && pattern.is_blanket() &&
          access_of(pattern).writes)
        add(pattern.node->span, pattern.text);
    }
  }
  if (names.empty()) return;
  Finding& finding = findings.add(
      "broad-access", first,
      format_text("the policy grants {}, with no condition", join_words(names, "and", 4)));
  if (names.size() == 1) finding.yields_at = first;
  finding.at(simulation == nullptr ? Severity::Note : Severity::Warning)
      .advise("list the actions and resources that are needed");
  std::erase_if(names, [](const std::string& name) { return name.contains(' '); });
  finding.actions = std::move(names);
}

}  // namespace rolecall
