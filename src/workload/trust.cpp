// Builds the STS requests that IRSA and AWS services send to assume a role, with the condition keys
// that each one carries.

#include "rolecall/workload/trust.h"

#include "rolecall/eval/match.h"
#include "rolecall/syntax/builtin.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

constexpr std::string_view kWebIdentity = "sts:AssumeRoleWithWebIdentity";
constexpr std::string_view kAudience = "sts.amazonaws.com";

bool is_claim(const Condition& condition) {
  return iends_with(condition.key, ":sub") || iends_with(condition.key, ":aud");
}

std::string_view issuer_in(const Condition& condition) {
  return condition.key.substr(0, condition.key.size() - 4);
}

bool names_service(const Principal& principal, std::string_view service) {
  const std::string_view id = principal.id.text;
  if (principal.type != Principal::Type::Service) return false;
  return id == service ||
         (has_symbol(id) &&
          literal_prefix(id).starts_with(std::string(before(service, ".")) + ".") &&
          match(id, service) != Truth::No);
}

/// The provider's OIDC issuer, or empty if the provider does not look like an EKS cluster's.
std::string irsa_issuer(const Statement& statement, std::string_view provider) {
  const auto on_pods = [](const Condition& condition) {
    return std::ranges::any_of(condition.values, [](const Operand& value) {
      return value.text.contains("system:serviceaccount");
    });
  };
  if (!provider.contains("oidc.eks.") && !provider.contains("oidc-eks.") &&
      std::ranges::none_of(statement.conditions, on_pods))
    return {};
  // If the provider has unknown parts, take the issuer from the :sub or :aud condition key.
  const Condition* claim = find_first(statement.conditions, is_claim);
  return std::string(bare_issuer(
      has_symbol(bare_issuer(provider)) && claim != nullptr ? issuer_in(*claim) : provider));
}

/// Picks the request's value for `key`: one that matches `pattern` and that the entrance's
/// conditions accept, or failing that, any value that matches `pattern`.
std::string asked_value(const Entrance& entrance, std::string_view key, std::string_view pattern) {
  for (const Condition& condition : entrance.statement->conditions) {
    if (!iequals(condition.key, key) || condition.op.negated ||
        condition.op.family == Operator::Family::Null)
      continue;
    const bool globs = condition.op.test == Operator::Test::Like;
    for (const Operand& value : condition.values) {
      if (!globs && value.text.contains('*')) continue;
      if (auto common = common_text(globs ? std::string(value.text) : escaped(value.text), pattern))
        return *common;
      if (has_symbol(value.text))
        return globs ? instance_of(value.text, "x") : std::string(value.text);
    }
  }
  return display(instance_of(pattern, "<any>"));
}

Request irsa_request(const Entrance& entrance, const std::string& subject) {
  Request request{.principal = std::string(entrance.principal->id.text)};
  request.context.entries = {{entrance.issuer + ":sub", {subject}},
                             {entrance.issuer + ":aud", {std::string(kAudience)}}};
  // A key with a scheme or an ARN in its issuer is never sent, whatever its placeholders stand for.
  for (const Condition& condition : entrance.statement->conditions) {
    if (is_claim(condition) && bare_issuer(condition.key) != condition.key)
      request.context.set(condition.key, {});
  }
  request.context.is_open = [](std::string_view key) {
    return !iends_with(key, ":sub") && !iends_with(key, ":aud") && !key.contains("oidc") &&
           !as_tag_key(key);
  };
  return request;
}

Request service_request(const Entrance& entrance, const ServiceAccount* account) {
  Request request{.principal = std::string(entrance.principal->id.text)};
  std::vector<std::string_view> sent;
  for (const Value& key : (*entrance.service)["keys"].items()) {
    sent.push_back(key.key);
    if (!key.key.ends_with("TagKeys"))
      request.context.set(key.key, {asked_value(entrance, key.key, key.text)});
  }
  if (account != nullptr) {
    if (!account->name_space.empty())
      request.context.set("aws:RequestTag/kubernetes-namespace", {account->name_space});
    request.context.set("aws:RequestTag/kubernetes-service-account", {account->name});
  }
  // Only Pod Identity's tags are known in full.
  request.context.is_open = [sent,
                             closed = entrance.service->key == kPodIdentity](std::string_view key) {
    if (iends_with(key, ":sub") || iends_with(key, ":aud") || iequals(key, "sts:ExternalId"))
      return false;
    return contains_ignoring_case(sent, key) || !closed || !istarts_with(key, "aws:RequestTag/");
  };
  return request;
}

}  // namespace

std::string_view bare_issuer(std::string_view text) {
  for (const std::string_view mark : {"oidc-provider/", "://"}) {
    if (text.contains(mark)) text = after(text, mark);
  }
  return text;
}

std::string_view Entrance::title() const {
  return service == nullptr ? "IRSA" : (*service)["title"].text;
}

std::string_view Entrance::effect() const {
  return service == nullptr
             ? "pods get no credentials (Not authorized to perform sts:AssumeRoleWithWebIdentity)"
             : (*service)["effect"].text;
}

std::optional<Entrance> entrance_of(const Statement& statement, const Principal& principal) {
  if (!statement.allows || statement.principals.negated) return std::nullopt;
  Entrance entrance{&statement, &principal};
  entrance.service =
      find_first(builtin_document("principals.yaml").items(),
                 [&](const Value& entry) { return names_service(principal, entry.key); });
  if (principal.type == Principal::Type::Federated)
    entrance.issuer = irsa_issuer(statement, principal.id.text);
  if (entrance.service == nullptr && entrance.issuer.empty()) return std::nullopt;
  return entrance;
}

std::vector<Entrance> entrances_of(const Policy& trust) {
  std::vector<Entrance> entrances;
  for (const Statement& statement : trust.statements) {
    for (const Principal& principal : statement.principals.items) {
      if (auto entrance = entrance_of(statement, principal))
        entrances.push_back(std::move(*entrance));
    }
  }
  return entrances;
}

bool trusts_service(const Policies& trust, std::string_view service) {
  const auto is_it = [&](const Principal& principal) {
    return names_service(principal, service) ||
           names_service(principal, std::string(service) + ".cn");
  };
  return std::ranges::any_of(trust, [&](const Policy* policy) {
    return std::ranges::any_of(policy->statements, [&](const Statement& statement) {
      return statement.allows && std::ranges::any_of(statement.principals.items, is_it);
    });
  });
}

std::optional<Refusal> try_entrance(const Policy& trust, const Entrance& entrance,
                                    const ServiceAccount* account) {
  Refusal refusal;
  std::vector<std::string_view> actions = {kWebIdentity};
  if (entrance.service != nullptr) {
    refusal.request = service_request(entrance, account);
    actions = expect_texts((*entrance.service)["actions"]);
  } else {
    const std::string name_space =
        account == nullptr || account->name_space.empty() ? "?*" : escaped(account->name_space);
    const std::string pattern = std::string(kSubjectPrefix) + name_space + ":" +
                                (account == nullptr ? "?*" : escaped(account->name));
    refusal.request =
        irsa_request(entrance, asked_value(entrance, entrance.issuer + ":sub", pattern));
  }
  for (const std::string_view action : actions) {
    refusal.request.action = refusal.action = action;
    refusal.decision = decide_alone({&trust}, refusal.request);
    if (!refusal.decision.denied()) continue;
    refusal.condition = find_first(entrance.statement->conditions, [&](const Condition& c) {
      return condition_holds(c, refusal.request.context) == Truth::No;
    });
    return refusal;
  }
  return std::nullopt;
}

bool admits_unnamed_account(const Policy& trust, const Entrance& entrance,
                            std::string_view name_space) {
  Request request = irsa_request(
      entrance, std::string(kSubjectPrefix).append(name_space).append(":<another-account>"));
  request.action = kWebIdentity;
  return statement_applies(*entrance.statement, request) == Truth::Yes &&
         decide_alone({&trust}, request).verdict == Verdict::Allow;
}

std::vector<const Operand*> subjects_of(const Entrance& entrance) {
  std::vector<const Operand*> subjects;
  for (const Condition& condition : entrance.statement->conditions) {
    const bool names_account = iends_with(condition.key, ":sub") ||
                               iequals(condition.key, "aws:RequestTag/kubernetes-service-account");
    if (!names_account || condition.op.negated || condition.op.family != Operator::Family::String)
      continue;
    for (const Operand& value : condition.values) subjects.push_back(&value);
  }
  return subjects;
}

}  // namespace rolecall
