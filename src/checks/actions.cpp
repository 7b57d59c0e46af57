// Reports actions that are malformed or not in the IAM catalog, and suggests similar names.

#include "fixes.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

bool is_well_formed(std::string_view action) {
  const auto fits = [](char c) {
    return is_alphanumeric(c) || c == '-' || c == '*' || c == '?' || c == '_' || c == '.';
  };
  const std::string_view service = before(action, ":");
  const std::string_view name = after(action, ":");
  return action == "*" || (!service.empty() && !name.empty() &&
                           std::ranges::all_of(service, fits) && std::ranges::all_of(name, fits));
}

bool matches_something(const ActionPattern& pattern) {
  return std::ranges::any_of(pattern.candidates,
                             [&](const auto& action) { return pattern.covers(action); });
}

std::string did_you_mean(const catalog::Resemblance& similar) {
  return similar.names.empty() ? ""
                               : format_text("did you mean {}?", join_words(similar.names, "or"));
}

void report_unknown(const Policy& policy, const Statement& statement, const ActionPattern& pattern,
                    const Analysis& analysis, Findings& findings) {
  const bool of_workload = analysis.simulation_of(policy) != nullptr;
  const std::string_view service = before(pattern.text, ":");
  const bool known_service = has_wildcard(service) || catalog::is_service(service);
  const auto similar = pattern.exact ? catalog::resemblance(pattern.text) : catalog::Resemblance();
  // An unknown service is more often retired or new than misspelt, unless its name is close to a
  // core service's.
  const bool typo =
      similar.near_miss || (!known_service && catalog::resembles_core_service(service));
  std::string message =
      format_text("{} {}", pattern.text, pattern.exact ? "is not an action" : "matches no action");
  if (!known_service) message += format_text(", as there is no service \"{}\"", service);
  if (!typo) message += format_text(" in AWS's catalog of {}", catalog::kTables.date);
  const std::string help = did_you_mean(similar);
  Finding& finding = findings.add("unknown-action", pattern.node->span, message);
  finding.at(typo || of_workload ? Severity::Warning : Severity::Note)
      .about(pattern.text)
      .advise(help.empty() ? "unless the action is newer than the catalog, it has no effect: "
                             "correct or remove it"
                           : help);
  if (similar.near_miss && !similar.names.empty())
    offer_actions(finding, policy, statement, {&pattern}, {std::string(similar.names[0])},
                  analysis);
}

}  // namespace

void check_actions(const Document& document, const Analysis& analysis, Findings& findings) {
  // Cap the reports: searching for similar names is slow, and hundreds of reports help nobody.
  size_t reports_left = 200;
  for (const Statement& statement : document.policy.statements) {
    for (const ActionPattern& pattern : statement.actions.items) {
      if (matches_something(pattern) || has_symbol(pattern.text)) continue;
      if (reports_left-- == 0) return;
      if (is_well_formed(pattern.text)) {
        report_unknown(document.policy, statement, pattern, analysis, findings);
        continue;
      }
      findings
          .add("invalid-policy", pattern.node->span,
               format_text("the action \"{}\" is not of the form service:Name", pattern.text))
          .about(pattern.text)
          .advise(did_you_mean(catalog::resemblance(trim(pattern.text))));
    }
  }
}

}  // namespace rolecall
