// Lists the rules and runs them in order: on the model, then on each simulation, role and policy.
// The order matters, as a general finding yields only to an earlier one (see merge.cpp).

#include <array>
#include <ranges>

#include "grants.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

constexpr std::array kPolicyChecks = {check_grammar,      check_actions,    check_document,
                                      check_arns,         check_principals, check_entrances,
                                      check_dead_grants,  check_conditions, check_policy_dangers,
                                      check_broad_access, check_mixed};
constexpr std::array kRoleChecks = {check_role_trust, check_role_dangers, check_node_role,
                                    check_inline_size};
constexpr std::array kSimulationChecks = {check_denials,  check_missing_calls,   check_undecided,
                                          check_reach,    check_unneeded_writes, check_retagging,
                                          check_forbidden};

constexpr std::array kModelChecks = {check_clusters, check_access_entries, check_add_ons,
                                     check_admission, check_escalation};

void record_grants(Findings& findings, const Model& model) {
  std::optional<GrantIndex> index;
  for (Finding& finding : findings.all()) {
    if (finding.rule->category != "exposes") continue;
    if (!index) index.emplace(model);
    finding.grant = index->grant_behind(finding);
  }
}

}  // namespace

const Simulation* Analysis::simulation_of(const Policy& policy) const {
  return simulations_with(policy).empty() ? nullptr : simulations_with(policy)[0];
}

std::span<const Simulation* const> Analysis::simulations_with(const Policy& policy) const {
  const auto use = uses.find(&policy);
  return use == uses.end() ? std::span<const Simulation* const>() : use->second.simulations;
}

const Document& Analysis::document_of(const Policy& policy) const {
  static const Document given;  // a boundary or an SCP from the options
  const auto use = uses.find(&policy);
  return use == uses.end() || use->second.document == nullptr ? given : *use->second.document;
}

std::vector<const Simulation*> Analysis::simulations_of(const Role& role) const {
  std::vector<const Simulation*> found;
  for (const Simulation& simulation :
       std::ranges::equal_range(simulations, &role, {}, &Simulation::role))
    found.push_back(&simulation);
  return found;
}

Analysis analyse(const Model& model, const WorkloadOptions& options) {
  Analysis analysis{.model = model, .profiles = options.profiles, .location = options.location};
  analysis.location.fill_from(model.location);
  if (!analysis.location.region.empty() && !has_symbol(analysis.location.region))
    analysis.location.fill_from({std::string(partition_of_region(analysis.location.region))});
  analysis.simulations = simulate_workloads(model.roles, model, options);
  for (const auto& document : model.documents)
    analysis.uses[&document->policy].document = document.get();
  for (const Simulation& simulation : analysis.simulations) {
    for (const Policy* policy : simulation.role->layers.identity)
      analysis.uses[policy].simulations.push_back(&simulation);
  }
  return analysis;
}

CheckResults run_checks(const Analysis& analysis) {
  Findings findings;
  for (const Diagnostic& diagnostic : analysis.model.diagnostics)
    findings.add(diagnostic.rule, diagnostic.span, diagnostic.message)
        .at(diagnostic.certain ? Severity::Error : Severity::Warning)
        .advise(diagnostic.rule == "syntax-error" ? "correct the text; it was not checked"
                                                  : "correct it");
  const size_t diagnostics = findings.all().size();
  for (const auto check : kModelChecks) check(analysis, findings);
  for (Finding& finding : findings.all() | std::views::drop(diagnostics))
    finding.of_deployment = true;
  for (const Simulation& simulation : analysis.simulations) {
    for (const auto check : kSimulationChecks) check(simulation, analysis, findings);
  }
  for (const Role& role : analysis.model.roles) {
    for (const auto check : kRoleChecks) check(role, analysis, findings);
    // No rule could look into a policy that was not read.
    findings.leave_undecided(role.gaps.hiding(Hidden::AttachedPolicy));
  }
  for (const auto& document : analysis.model.documents) {
    if (document->evidence) continue;
    for (const auto check : kPolicyChecks) check(*document, analysis, findings);
  }
  if (analysis.with_grants) record_grants(findings, analysis.model);
  return {one_per_statement(findings, analysis.model), findings.undecided()};
}

Finding syntax_finding(const SyntaxError& error) {
  Finding finding("syntax-error", error.span,
                  format_text("the file does not parse: {}", error.what()));
  finding.advise("correct the text; nothing else in this file was checked");
  finding.span = {};
  return finding;
}

}  // namespace rolecall
