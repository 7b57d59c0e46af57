// Reports principals that IAM would reject, invalid trust policies, and trust policies that let
// anyone assume the role.

#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/trust.h"
#include "rules.h"

namespace rolecall {
namespace {

using Type = Principal::Type;

/// Whether the document is certainly a trust policy. A loose file that has a Resource, and no
/// service or federated principal, may instead be the policy of a VPC endpoint for STS.
bool is_surely_trust(const Document& document) {
  const Policy& policy = document.policy;
  const auto shows = [](const Statement& statement) {
    return statement.resources.node == nullptr ||
           std::ranges::any_of(statement.principals.items,
                               [](const Principal& named) { return named.type != Type::Aws; });
  };
  return document.use == Document::Use::Trust ||
         (policy.kind == Policy::Kind::Trust && std::ranges::all_of(policy.statements, shows));
}

std::string fault_in_provider(std::string_view id) {
  const auto arn = split_arn(id);
  if (id.contains("://"))
    return format_text("the provider {} holds a scheme; its ARN has the issuer without https://",
                       id);
  const bool well_formed = arn ? arn->service == "iam" && arn->resource.contains("-provider/") &&
                                     is_account_id(arn->account)
                               : id.contains('.') && !id.contains('/');
  return well_formed ? ""
                     : format_text(
                           "\"{}\" is not the ARN of an identity provider "
                           "(arn:aws:iam::ACCOUNT:oidc-provider/ISSUER)",
                           id);
}

std::string fault_in(const Principal& principal) {
  const std::string_view id = principal.id.text;
  if (has_symbol(id) || (id == "*" && principal.type == Type::Aws)) return {};
  if (id.contains('*'))
    return format_text(
        "a principal cannot hold a wildcard, as {} does; test aws:PrincipalArn in a condition "
        "instead",
        id);
  const auto arn = split_arn(id);
  if (principal.type == Type::Service) {
    const bool well_formed =
        !arn && (id.ends_with(".amazonaws.com") || id.ends_with(".amazonaws.com.cn") ||
                 id.contains(".aws") || id.contains(".gov") || id.contains(".amazon.") ||
                 id.contains(".adc-e.") || id.ends_with(".amazonaws.eu"));
    return well_formed
               ? ""
               : format_text("\"{}\" is not a service principal, such as ec2.amazonaws.com", id);
  }
  if (principal.type == Type::Federated) {
    return fault_in_provider(id);
  }
  if (principal.type != Type::Aws || is_account_id(id) || id.starts_with("AROA") ||
      id.starts_with("AIDA"))
    return {};
  if (id.contains(".amazonaws.") && !arn)
    return format_text("{} is a service, so it belongs under Service, not AWS", id);
  if (arn && arn->resource.contains("-provider/"))
    return format_text("{} is a provider, so it belongs under Federated, not AWS", id);
  const bool well_formed = arn && (arn->service == "iam" || arn->service == "sts") &&
                           !arn->resource.starts_with("instance-profile/");
  return well_formed ? "" : format_text("\"{}\" is not an account, a role or a user", id);
}

void check_trust_grammar(const Statement& statement, Findings& findings) {
  const auto refuse = [&](Span span, std::string message) {
    findings.add("invalid-principal", span, std::move(message))
        .advise("IAM refuses the policy until this is corrected");
  };
  if (statement.resources.node != nullptr)
    refuse(statement.resources.node->key_span(), "a trust policy cannot have a Resource");
  for (const ActionPattern& pattern : statement.actions.items) {
    if (!has_symbol(pattern.text) && !istarts_with(pattern.text, "sts:"))
      refuse(pattern.node->span,
             format_text("a trust policy takes only actions of STS, not {}", pattern.text));
  }
  if (statement.principals.node == nullptr) {
    refuse(statement.actions.node->key_span(),
           "a trust policy needs a Principal in each statement");
  } else if (statement.principals.negated) {
    refuse(statement.principals.node->key_span(), "a trust policy cannot have NotPrincipal");
  } else if (statement.principals.node->text == "*") {
    refuse(statement.principals.node->span,
           "a trust policy cannot have a bare \"*\" for its Principal");
  }
}

/// Checks a principal that a trust policy allows. trust.cpp covers IRSA and the services that EKS
/// uses.
void check_trusted(const Policy& policy, const Statement& statement, const Principal& principal,
                   Findings& findings) {
  const std::string_view id = principal.id.text;
  const Span span = principal.id.node->span;
  const auto limits = [](const Condition& condition) {
    return !holds_when_absent(condition) && !iequals(condition.key, "aws:SecureTransport");
  };
  if (id == "*" && !statement.uncertain && std::ranges::none_of(statement.conditions, limits)) {
    findings.add("trusts-everyone", span, "anyone with an AWS account can assume the role")
        .advise("name the roles or accounts that may");
  }
  if (id.starts_with("AROA") || id.starts_with("AIDA")) {
    findings
        .add("invalid-principal", span,
             format_text("{} is the id of a role or user that was deleted", id))
        .at(Severity::Warning)
        .advise("remove it, or name the new one by its ARN");
  }
  if (principal.type != Type::Federated || entrance_of(statement, principal)) return;
  if (has_symbol(id) && !id.contains("-provider/")) return;
  const std::string_view action =
      id.contains("saml-provider/") ? "sts:AssumeRoleWithSAML" : "sts:AssumeRoleWithWebIdentity";
  const auto on_claim = [](const Condition& condition) {
    return !iends_with(condition.key, ":aud");
  };
  const bool any_allows = std::ranges::any_of(policy.statements, [&](const Statement& other) {
    return action_matches(other, action) != Truth::No;
  });
  if (!any_allows) {
    findings
        .add("trust-shuts-out", statement.actions.node->key_span(),
             format_text("the provider {} cannot assume the role: it calls {}", id, action))
        .about(action)
        .advise(format_text("allow {}", action));
  } else if (id.contains("oidc-provider/") && !statement.uncertain &&
             std::ranges::none_of(statement.conditions, on_claim)) {
    findings
        .add("trusts-everyone", span,
             format_text(
                 "any identity that {} vouches for can assume the role: no condition tests sub",
                 bare_issuer(id)))
        .at(Severity::Warning)
        .advise("test its sub claim");
  }
}

}  // namespace

void check_principals(const Document& document, const Analysis& analysis, Findings& findings) {
  const Policy& policy = document.policy;
  if (policy.kind == Policy::Kind::Identity && document.use != Document::Use::Trust) return;
  const bool is_trust = is_surely_trust(document);
  const bool attached =
      document.use == Document::Use::Managed || document.use == Document::Use::Inline;
  const bool of_identity = attached || (document.use == Document::Use::Loose && !is_trust &&
                                        !recognise({&policy}, analysis.profiles).empty());
  for (const Statement& statement : policy.statements) {
    if (of_identity && statement.principals.node != nullptr) {
      findings
          .add("invalid-principal", statement.principals.node->key_span(),
               "a policy that is attached to a role cannot have a Principal")
          .advise("remove it; only a trust or resource policy names one");
      continue;
    }
    if (is_trust) check_trust_grammar(statement, findings);
    for (const Principal& principal : statement.principals.items) {
      if (const std::string fault = fault_in(principal); !fault.empty()) {
        findings.add("invalid-principal", principal.id.node->span, fault)
            .advise("IAM refuses the policy until this is corrected");
      } else if (is_trust && statement.allows) {
        check_trusted(policy, statement, principal, findings);
      }
    }
  }
}

}  // namespace rolecall
