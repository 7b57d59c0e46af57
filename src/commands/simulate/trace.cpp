// `simulate --action`: builds one request from the flags, decides it, and says why each statement
// that names the action does or does not apply.

#include <map>

#include "rolecall/catalog/catalog.h"
#include "rolecall/commands/simulate.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

Tag read_pair(const std::string& text) {
  if (!text.contains('=') || text.starts_with('='))
    throw Error(format_text("\"{}\" is not of the form KEY=VALUE", text));
  return {std::string(before(text, "=")), std::string(after(text, "="))};
}

/// The role that makes the call: the one that `--role` names, or else the only role, or the only
/// one with a statement that decides the action. Throws `Error` if that is ambiguous.
const Role& role_in_question(const Model& model, const Question& question) {
  std::vector<const Role*> fitting;
  std::vector<std::string> names;
  for (const Role& role : model.roles) {
    Request request{.action = question.action};
    const bool named = role.name == question.role || role.address == question.role;
    if (question.role.empty() ? decide_alone(role.layers.identity, request).statement != nullptr
                              : named)
      fitting.push_back(&role);
    if (!role.address.empty()) names.push_back(role.address);
  }
  if (fitting.size() == 1 || (model.roles.size() == 1 && question.role.empty()))
    return fitting.empty() ? model.roles[0] : *fitting[0];
  throw Error(format_text("say which role makes the call, with --role{}{}",
                          names.empty() ? "" : ": ", join_words(names, "or", 12)));
}

/// Builds the request. Without `--resource`, an action that the role's workload calls is made on
/// the resource that the workload would use.
Request derive_request(const Model& model, const Question& question,
                       const WorkloadOptions& options) {
  std::vector<Tag> tags;
  tags.reserve(question.tags.size());
  for (const std::string& text : question.tags) tags.push_back(read_pair(text));
  for (const Simulation& simulation :
       question.resource.empty()
           ? simulate_workloads({&role_in_question(model, question), 1}, model, options)
           : std::vector<Simulation>()) {
    const CallResult* call_result = find_first(simulation.results, [&](const CallResult& a) {
      return iequals(a.call->action, question.action);
    });
    if (call_result == nullptr) continue;
    Target target = call_result->target;
    if (!tags.empty()) target.resource.tags = tags;
    return request_for(*call_result->call, target, simulation.workload);
  }

  const Resource* described = find_first(model.resources, [&](const Resource& r) {
    return !r.arn.empty() && r.arn == question.resource;
  });
  Resource resource = described == nullptr ? Resource() : *described;
  resource.arn = question.resource.empty() ? "*" : question.resource;
  if (!tags.empty()) resource.tags = tags;
  AwsLocation location = options.location;
  if (const auto arn = split_arn(resource.arn))
    location.fill_from({std::string(arn->partition), std::string(arn->region)});
  return request_for(question.action, resource, location);
}

std::string describe(const Statement& statement, const Request& request, bool has_boundary) {
  const auto verdict = [](Truth result, const std::string& what) {
    return (result == Truth::No ? "does not apply: " : "may apply: ") + what;
  };
  if (const Truth named = principal_matches(statement, request, has_boundary).matches;
      named != Truth::Yes) {
    return verdict(named, "the principal differs");
  }
  const Condition* failed = nullptr;
  const Truth applies = statement_applies(statement, request, &failed);
  if (applies == Truth::Yes) return "applies";
  if (failed == nullptr)
    return verdict(applies,
                   applies == Truth::No ? "the resource differs" : "it holds a placeholder");
  const Context::Entry* entry = request.context.find(failed->key);
  const std::string actual =
      entry != nullptr
          ? format_text("it is \"{}\"", joined(entry->values, "\", \""))
          : std::string(applies == Truth::No ? "the request lacks it" : "its value is not known");
  return verdict(applies, format_text("{} on {} ({}); {}", failed->block->key, failed->key,
                                      place_of(failed->node->key_span()), actual));
}

std::string reason_for(const Decision& decision, const catalog::Action* action) {
  const std::string place =
      decision.statement == nullptr ? "" : place_of(decision.statement->span_for(action));
  switch (decision.verdict) {
    case Verdict::Allow: return "allowed by " + place;
    case Verdict::ExplicitDeny:
      return format_text("denied by {}, in the {}", place, name_of(decision.layer));
    case Verdict::ImplicitDeny: return format_text("no {} allows it", name_of(decision.layer));
    default: return "it depends on a value that is not known; --context KEY=VALUE gives one";
  }
}

}  // namespace

Trace simulate_request(const Model& model, const Question& question,
                       const WorkloadOptions& options) {
  const catalog::Action* action = catalog::find_action(question.action);
  if (action == nullptr) {
    const catalog::Resemblance similar = catalog::resemblance(question.action);
    if (similar.near_miss)
      throw Error(format_text("{} is not an action; did you mean {}?", question.action,
                              join_words(similar.names, "or")));
    if (after(question.action, ":").empty())
      throw Error(
          format_text("the action \"{}\" is not of the form service:Name", question.action));
  }
  Trace trace{derive_request(model, question, options)};
  Request& request = trace.request;
  request.principal = question.principal;
  std::map<std::string, Context::Entry> given;
  for (const std::string& text : question.context) {
    Tag pair = read_pair(text);
    Context::Entry& entry = given[lower(pair.key)];
    entry.key = pair.key;
    entry.values.push_back(std::move(pair.value));
  }
  for (auto& [name, entry] : given) request.context.set(entry.key, std::move(entry.values));

  const Layers& layers = role_in_question(model, question).layers;
  if (question.principal.empty() && layers.identity.empty())
    throw Error("a trust or resource policy needs --principal");
  // If the files have no trust policy, an STS call is decided on the caller's policies alone.
  const bool is_own_call = question.principal.empty() ||
                           (layers.resource.empty() && istarts_with(request.action, "sts:"));
  const Decision decision =
      is_own_call ? decide_own_call(layers, request) : decide(layers, request);
  trace.verdict = decision.verdict;
  trace.reason = reason_for(decision, action);
  for_each_policy(layers, [&](Layer layer, const Policy& policy) {
    if (is_own_call && layer == Layer::Resource) return;
    for (const Statement& statement : policy.statements) {
      if (action_matches(statement, request.action) == Truth::No) continue;
      trace.steps.push_back(
          {place_of(statement.span_for(action)),
           format_text("{} in the {} {}", statement.allows ? "Allow" : "Deny", name_of(layer),
                       describe(statement, request, !layers.boundary.empty()))});
    }
  });
  return trace;
}

}  // namespace rolecall
