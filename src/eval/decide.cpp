// Combines the policy layers as IAM does: an explicit Deny wins; otherwise an identity or resource
// policy must allow the request, within the limits of the boundary, session policies and SCPs.

#include "rolecall/eval/decide.h"

#include <array>

#include "rolecall/eval/match.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// Whether something holds, and the statement that shows it.
struct Evidence {
  Truth holds = Truth::No;
  Decision cause;
};

/// Three-valued AND and OR, which keep the operand that decides. On a tie they keep the first.
Evidence both(const Evidence& a, const Evidence& b) { return b.holds < a.holds ? b : a; }
Evidence either(const Evidence& a, const Evidence& b) { return b.holds > a.holds ? b : a; }

class Evaluation {
 public:
  Evaluation(const Request& request, bool has_boundary)
      : request_(request), has_boundary_(has_boundary) {}

  /// Whether a layer allows the request. Its Deny statements are noted on the way.
  Evidence allows(const Policies& policies, Layer layer, Naming at_least = Naming::None) {
    Evidence best{.cause = {.layer = layer, .policy = policies.empty() ? nullptr : policies[0]}};
    for (const Policy* policy : policies) {
      if (policy->partial) best = either(best, {Truth::Maybe, {.layer = layer, .policy = policy}});
      for (const Statement& statement : policy->statements) {
        if (statement.allows && best.holds == Truth::Yes) continue;
        const Evidence found = weigh(*policy, statement, layer, at_least);
        if (!statement.allows) {
          deny_ = either(deny_, found);
        } else if (found.holds > best.holds ||
                   (best.holds == Truth::No && is_closer(found.cause, best.cause))) {
          best = found;
        }
      }
    }
    return best;
  }

  /// Like `allows`, for a layer that only restricts: having no policies there allows everything.
  Evidence limit(const Policies& policies, Layer layer) {
    return policies.empty() ? Evidence{Truth::Yes, {}} : allows(policies, layer);
  }

  Evidence limits(const Layers& layers) {
    return both(limit(layers.boundary, Layer::Boundary), limit(layers.session, Layer::Session));
  }

  /// Applies the SCPs and every Deny that was seen to what the other layers allow.
  Decision conclude(Evidence allowed, const Layers& layers) {
    for (const Policies& level : layers.scp) allowed = both(allowed, allows(level, Layer::Scp));
    return conclude(allowed);
  }

  Decision conclude(const Evidence& allowed) const {
    const auto with = [](Decision cause, Verdict verdict) {
      cause.verdict = verdict;
      return cause;
    };
    if (deny_.holds == Truth::Yes) return with(deny_.cause, Verdict::ExplicitDeny);
    if (allowed.holds == Truth::No) return with(allowed.cause, Verdict::ImplicitDeny);
    if (allowed.holds == Truth::Maybe) return with(allowed.cause, Verdict::Unknown);
    return deny_.holds == Truth::Maybe ? with(deny_.cause, Verdict::Unknown)
                                       : with(allowed.cause, Verdict::Allow);
  }

 private:
  Evidence weigh(const Policy& policy, const Statement& statement, Layer layer,
                 Naming at_least) const {
    Evidence found{.cause = {.layer = layer, .policy = &policy, .statement = &statement}};
    found.holds = statement_applies(statement, request_, &found.cause.condition);
    if (found.holds != Truth::No && statement.principals.node != nullptr) {
      const PrincipalMatch named = principal_matches(statement, request_, has_boundary_);
      const bool close_enough = named.naming >= at_least || !statement.allows;
      found.holds = found.holds & named.matches & truth(close_enough);
    }
    return found;
  }

  /// A statement that failed on a condition came closer than one that failed on its resource.
  bool is_closer(const Decision& a, const Decision& b) const {
    if (a.condition != nullptr) return b.condition == nullptr;
    return b.statement == nullptr && action_matches(*a.statement, request_.action) != Truth::No;
  }

  const Request& request_;
  bool has_boundary_;
  Evidence deny_;
};

/// Whether the resource's own policy must allow the caller or its account even within one account,
/// as a role's trust policy and a KMS key policy must.
bool needs_resource_policy(const Layers& layers, const Request& request) {
  if (istarts_with(request.action, "sts:")) return request.resource.contains(":role/");
  return !layers.resource.empty() && istarts_with(request.action, "kms:");
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array kNames = {"allow", "explicit-deny", "implicit-deny", "unknown"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view name_of(Layer layer) {
  constexpr std::array kNames = {"identity policy", "permissions boundary", "session policy",
                                 "service control policy", "resource policy"};
  return kNames[static_cast<size_t>(layer)];
}

Decision decide(const Layers& layers, const Request& request) {
  Evaluation evaluation(request, !layers.boundary.empty());
  const auto resource_allows = [&](Naming at_least) {
    return evaluation.allows(layers.resource, Layer::Resource, at_least);
  };
  const std::string_view account = account_of(request.principal);
  const bool outsider = account.empty() || request.principal.contains("-provider/");
  if (outsider && !layers.resource.empty() && layers.identity.empty()) {
    return evaluation.conclude(
        resource_allows(Naming::None));  // a service has no policies of its own
  }

  const Evidence identity = evaluation.allows(layers.identity, Layer::Identity);
  const Evidence limits = evaluation.limits(layers);
  Evidence allowed = both(identity, limits);
  const bool foreign =
      !account.empty() && !request.resource_account.empty() && request.resource_account != account;
  if (foreign || needs_resource_policy(layers, request)) {
    allowed = both(allowed, resource_allows(Naming::None));
  }
  if (!foreign && !layers.resource.empty()) {
    allowed = either(allowed, either(both(resource_allows(Naming::Role), limits),
                                     resource_allows(Naming::Caller)));
  }
  return evaluation.conclude(allowed, layers);
}

Decision decide_own_call(const Layers& layers, const Request& request) {
  Evaluation evaluation(request, !layers.boundary.empty());
  const Evidence identity = evaluation.allows(layers.identity, Layer::Identity);
  return evaluation.conclude(both(identity, evaluation.limits(layers)), layers);
}

Decision decide_alone(const Policies& policies, const Request& request) {
  Evaluation evaluation(request, false);
  return evaluation.conclude(evaluation.allows(policies, Layer::Identity));
}

}  // namespace rolecall
