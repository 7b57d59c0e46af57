// An error message omits the request's tags and condition keys, so they are taken from the
// workload's matching call where there is one. A failure to assume a role is explained by the trust
// rules' findings, or by whom the trust policy admits.

#include "replay.h"

#include "rolecall/catalog/catalog.h"
#include "rolecall/checks/explain.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/bind.h"
#include "rolecall/workload/template_variables.h"
#include "rolecall/workload/trust.h"

namespace rolecall {
namespace {

void remark(DenialExplanation& explanation, std::string kind, std::string text) {
  if (!text.empty()) explanation.remarks.emplace_back(std::move(kind), std::move(text));
}

void point(DenialExplanation& explanation, Span span, std::string text) {
  if (span) explanation.places.push_back({locate(span), std::move(text)});
}

/// Fills in the partition, region, account and cluster from the denial, where the user gave none.
WorkloadOptions options_for(const Denial& denial, WorkloadOptions options) {
  if (const auto arn = split_arn(denial.resource)) {
    const std::string_view cluster =
        arn->service == "eks" ? before(after(arn->resource, "/"), "/") : "";
    options.location.fill_from({std::string(arn->partition),
                                std::string(arn->region),
                                {},
                                std::string(has_wildcard(cluster) ? "" : cluster)});
  }
  if (const auto arn = split_arn(denial.principal))
    options.location.fill_from({std::string(arn->partition), {}, std::string(arn->account)});
  if (!denial.action.starts_with("pricing:") && !denial.action.starts_with("iam:"))
    options.location.fill_from({.region = denial.region});
  return options;
}

CallResult ask_again(const Call& call, Target target, const Denial& denial, const Role& role,
                     const WorkloadContext& workload) {
  if (split_arn(denial.resource) && (target.shape != nullptr || !target.open_arn.empty() ||
                                     call.known == nullptr || call.on.empty()))
    target.resource.arn = denial.resource;
  CallResult result{.call = &call, .request = request_for(call, target, workload)};
  result.decision = decide_own_call(role.layers, result.request);
  result.diagnosis = diagnose(role.layers, result.request, result.decision, target.resource.type);
  result.target = std::move(target);
  return result;
}

/// Replays the workload's calls that have the denial's action and kind of resource. Returns a
/// denied one if there is any.
std::optional<CallResult> workload_result(const Denial& denial, const Simulation& simulation) {
  std::optional<CallResult> best;
  for (const CallResult& usual : simulation.results) {
    if (!iequals(usual.call->action, denial.action)) continue;
    Target target = usual.target;
    if (target.shape != nullptr && split_arn(denial.resource)) {
      if (!may_overlap(with_stars(target.shape->arn), denial.resource)) continue;
      // Skip a described resource other than the denied one, as its tags would not apply.
      if (target.described() && target.resource.arn != denial.resource &&
          (target.resource.name.empty() || !denial.resource.contains(target.resource.name)))
        continue;
    }
    CallResult result =
        ask_again(*usual.call, std::move(target), denial, *simulation.role, simulation.workload);
    if (!best || (result.decision.denied() && !best->decision.denied())) best = std::move(result);
  }
  return best;
}

void tell_allowed(DenialExplanation& explanation, const CallResult& result) {
  const Denial& denial = explanation.denial;
  const Statement* statement = result.decision.statement;
  const bool certain = result.decision.verdict == Verdict::Allow;
  explanation.reason =
      certain ? "the files allow this call"
              : "the files may allow this call, depending on a value that they do not give";
  if (statement != nullptr)
    point(explanation, statement->span_for(result.call->known),
          certain ? "allowed here" : "undecided here");
  for (const Condition& condition :
       statement == nullptr ? std::span<const Condition>() : statement->conditions) {
    std::vector<std::string_view> values;
    values.reserve(condition.values.size());
    for (const Operand& value : condition.values) values.push_back(value.node->text);
    point(explanation, condition.node->key_span(), "only if this holds");
    remark(explanation, "check",
           format_text("that {} is really {} ({}){}", condition.key, join_words(values, "or"),
                       condition.block->key,
                       as_tag_key(condition.key) ? "; --resources gives the real tags" : ""));
  }
  remark(explanation, "check",
         "that the deployed policy equals the files, and is attached to the role in the message");
  if (denial.layer.empty())
    remark(explanation, "check",
           "a permissions boundary, an SCP, a session policy, a VPC endpoint's policy, or the "
           "resource's own (--boundary and --scp add the first two)");
}

void tell_denied(DenialExplanation& explanation, const CallResult& result, const Role& role,
                 const WorkloadContext& workload) {
  const Explanation told = explain(result, workload);
  explanation.reason = told.reason;
  const Statement* statement = result.diagnosis.statement;
  if (statement != nullptr)
    point(explanation, statement->span_for(result.call->known), "granted here");
  point(explanation, told.span, told.label);
  if (explanation.places.empty())
    point(explanation, role.layers.identity[0]->anchor(), "not in this policy");
  remark(explanation, "assumed", default_assumed(result, workload));
  if (result.target.shape == nullptr && result.diagnosis.cause == Diagnosis::Cause::TagMissing)
    remark(explanation, "assumed", "the resource lacks the tag, as nothing describes it");
  remark(explanation, "effect", std::string(result.call->effect));
  const bool absent = result.diagnosis.cause == Diagnosis::Cause::NotGranted;
  remark(explanation, "help",
         absent ? format_text("grant {} on {}", result.request.action, result.request.resource)
                : told.help);
}

Candidate replay_call(const Denial& denial, const Role& role, const Model& model,
                      const WorkloadOptions& options) {
  const std::vector<Simulation> simulations = simulate_workloads({&role, 1}, model, options);
  const Profile none;
  WorkloadContext workload =
      possible_contexts({.profile = &none}, role, model, members_of(model, none), options)[0];
  const Call call{.action = denial.action, .known = catalog::find_action(denial.action)};
  std::optional<CallResult> result;
  for (const Simulation& simulation : simulations) {
    if (result) break;
    result = workload_result(denial, simulation);
    if (result) workload = simulation.workload;
  }
  Candidate candidate{.explanation = {.denial = denial}, .fit = {0, result ? 1 : 0, 0}};
  if (!result) {
    const Resource* described = find_first(model.resources, [&](const Resource& r) {
      return !r.arn.empty() && (r.arn == denial.resource);
    });
    result = ask_again(call, {.resource = described == nullptr ? Resource{.arn = "*"} : *described},
                       denial, role, workload);
  }
  DenialExplanation& explanation = candidate.explanation;
  explanation.verdict = result->decision.verdict;
  if (result->decision.denied()) {
    tell_denied(explanation, *result, role, workload);
    candidate.fit[2] = result->diagnosis.statement == nullptr ? 0 : 2;
  } else {
    tell_allowed(explanation, *result);
    candidate.fit[2] = 1;
  }
  const bool seen_in_files = result->decision.denied() &&
                             denial.layer.contains(name_of(result->decision.layer).substr(0, 8));
  if (!denial.layer.empty() && !seen_in_files &&
      (denial.layer != "identity-based policy" || denial.by_deny)) {
    remark(explanation, "note",
           format_text("AWS blames {} a {} that the files do not show",
                       denial.by_deny ? "a Deny in" : "the limits of", denial.layer));
  }
  if (after_last(denial.principal, '/').starts_with("i-") && candidate.fit[1] == 1 &&
      workload.profile->dedicated && !workload.profile->on_node_role_by_default) {
    remark(explanation, "note",
           "the session name is an EC2 instance ID, so the pod used its node's role; if it should "
           "have its "
           "own, check IRSA or Pod Identity");
  }
  return candidate;
}

std::vector<Candidate> replay_assumption(const Denial& denial, const Analysis& analysis) {
  std::vector<Candidate> candidates;
  for (const Finding& finding : run_checks(analysis).findings) {
    if (!finding.rule->id.starts_with("trust-")) continue;
    DenialExplanation explanation{.denial = denial,
                                  .verdict = Verdict::ImplicitDeny,
                                  .reason = finding.message,
                                  .places = {finding.primary}};
    explanation.places.insert(explanation.places.end(), finding.related.begin(),
                              finding.related.end());
    remark(explanation, "help", finding.help);
    candidates.push_back({std::move(explanation), {0, 1, 2}});
  }
  for (const auto& document : analysis.model.documents) {
    for (const Entrance& entrance : document->policy.kind == Policy::Kind::Trust
                                        ? entrances_of(document->policy)
                                        : std::vector<Entrance>()) {
      if (!entrance.is_for_pods() ||
          (entrance.service == nullptr) != denial.action.contains("WebIdentity"))
        continue;
      DenialExplanation explanation{
          .denial = denial,
          .verdict = Verdict::Allow,
          .reason = format_text("the trust policy admits {}", entrance.title())};
      point(explanation, entrance.principal->id.node->span, "from here");
      for (const Operand* subject : subjects_of(entrance)) {
        point(explanation, subject->node->span, "only this");
        remark(explanation, "check", format_text("that the pod runs as {}", subject->text));
      }
      remark(explanation, "check",
             "that the issuer is this cluster's, that its provider exists in IAM, and that the "
             "service account names this role");
      candidates.push_back({std::move(explanation), {0, 1, 1}});
    }
  }
  return candidates;
}

}  // namespace

std::vector<Candidate> replay_denial(const Denial& denial, const Analysis& analysis,
                                     const WorkloadOptions& options) {
  const bool by_trust = denial.action == "sts:AssumeRoleWithWebIdentity" ||
                        denial.action == "sts:TagSession" || denial.layer == "role trust policy";
  if (by_trust) return replay_assumption(denial, analysis);

  std::vector<Role> roles = analysis.model.roles;
  for (const auto& document : analysis.model.documents) {
    const auto holds = [&](const Role& role) {
      return contains(role.layers.identity, &document->policy);
    };
    if (document->policy.kind == Policy::Kind::Identity && !document->evidence &&
        std::ranges::none_of(roles, holds)) {
      roles.push_back({.name = document->role,
                       .layers = {.identity = {&document->policy},
                                  .boundary = analysis.limits.boundary,
                                  .scp = analysis.limits.scp},
                       .grouped = true});
      bind_workloads({&roles.back(), 1}, analysis.model, options);
    }
  }
  std::vector<Candidate> candidates;
  for (const Role& role : roles) {
    if (role.layers.identity.empty()) continue;
    Candidate& candidate = candidates.emplace_back(
        replay_call(denial, role, analysis.model, options_for(denial, options)));
    if (role.name.empty() || denial.role().empty()) continue;
    candidate.fit[0] = match(escaped(role.name) + "*", denial.role()) != Truth::No ? 1 : -1;
    if (candidate.fit[0] < 0)
      remark(candidate.explanation, "note",
             format_text("the files are for the role {}, but the call came from {}", role.name,
                         denial.role()));
  }
  return candidates;
}

}  // namespace rolecall
