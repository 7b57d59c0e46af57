// Checks what IAM requires of a policy as a whole: valid and unique Sids, the Version, and the size
// limits.

#include <map>

#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

/// The severity of breaking one of IAM's limits. It is lower for a loose file, which may be an SCP
/// or another policy with different limits, and for a policy exported from IAM, which IAM accepted.
Severity severity_for(const Document& document, Severity if_loose) {
  if (document.use == Document::Use::Loose) return if_loose;
  return document.stored ? Severity::Warning : Severity::Error;
}

void check_sids(const Document& document, Findings& findings) {
  std::map<std::string_view, Span> seen;
  const auto is_valid = [](char c) { return is_alphanumeric(c); };
  for (const Statement& statement : document.policy.statements) {
    if (statement.sid.empty() || has_symbol(statement.sid)) continue;
    const Span span = (*statement.node)["Sid"].span;
    const auto [first, is_new] = seen.try_emplace(statement.sid, span);
    if (is_new && std::ranges::all_of(statement.sid, is_valid)) continue;
    findings
        .add("invalid-sid", span,
             format_text("the Sid \"{}\" {}", statement.sid,
                         is_new ? "holds more than letters and digits" : "is repeated"))
        .at(severity_for(document, Severity::Warning))
        .also(first->second, "first here")
        .advise("IAM refuses the policy; rename the statement");
  }
}

const Operand* unexpanded_variable(const Statement& statement) {
  const auto has_variable = [](const Operand& operand) { return operand.text.contains("${"); };
  const Operand* found = find_first(statement.resources.items, has_variable);
  for (const Condition& condition : statement.conditions)
    found = found != nullptr ? found : find_first(condition.values, has_variable);
  return found;
}

void check_version(const Document& document, Findings& findings) {
  const Policy& policy = document.policy;
  if (policy.expands_variables || !policy.faults.empty()) return;
  const std::string problem =
      (*policy.node)["Version"] ? "the Version is 2008-10-17" : "the policy has no Version";
  const std::string help = R"(set "Version": "2012-10-17")";
  for (const Statement& statement : policy.statements) {
    if (const Operand* operand = unexpanded_variable(statement)) {
      findings
          .add("old-version", operand->node->span,
               format_text("{}, so the variable in {} is plain text", problem, operand->text))
          .advise(help);
      return;
    }
  }
  if (policy.kind != Policy::Kind::Identity) return;
  findings.add("old-version", policy.anchor(), problem + ", which IAM refuses in a managed policy")
      .at(document.use == Document::Use::Managed && !document.stored ? Severity::Warning
                                                                     : Severity::Note)
      .advise(help);
}

void check_size(const Document& document, Findings& findings) {
  if (document.use == Document::Use::Inline) return;
  const Policy& policy = document.policy;
  const bool is_trust = policy.kind == Policy::Kind::Trust;
  const size_t limit = is_trust ? kLargestTrustPolicy : kLargestManagedPolicy;
  // For literal JSON, the length of the source text is an upper bound, and is far quicker to count.
  const std::string_view text = policy.node->span.text();
  const bool plainly_small = !policy.evaluated && text.starts_with("{") && text.ends_with("}") &&
                             text.size() - count_of(text, ' ') - count_of(text, '\n') <= limit;
  if (plainly_small) return;
  const size_t size = policy_size(*policy.node);
  if (size <= limit) return;
  const Severity severity = severity_for(document, Severity::Note);
  findings
      .add("policy-too-large", policy.anchor(),
           format_text("the policy has {} characters, over the limit of {} for a {} policy", size,
                       limit, is_trust ? "trust" : "managed"))
      .at(is_trust ? std::min(severity, Severity::Warning) : severity)
      .advise(is_trust ? "shorten it, or have the quota raised"
                       : "split the policy; rolecall split --out-dir writes it as two policies");
}

}  // namespace

void check_document(const Document& document, const Analysis& /*analysis*/, Findings& findings) {
  // Other services have rules of their own for the policies on their resources.
  if (document.policy.kind != Policy::Kind::Resource) {
    check_sids(document, findings);
    check_size(document, findings);
  }
  check_version(document, findings);
}

void check_inline_size(const Role& role, const Analysis& analysis, Findings& findings) {
  size_t total = 0;
  for (const Policy* policy : role.layers.identity) {
    const Document* document = &analysis.document_of(*policy);
    if (document->use != Document::Use::Inline) continue;
    total += policy_size(*document->policy.node);
    if (total <= kLargestInlinePolicies) continue;
    findings
        .add("policy-too-large", document->policy.anchor(),
             format_text(
                 "with this one, the role's inline policies have {} characters, over the limit of "
                 "{}",
                 total, kLargestInlinePolicies))
        .at(severity_for(*document, Severity::Note))
        .advise("move some to a managed policy");
    return;
  }
}

}  // namespace rolecall
