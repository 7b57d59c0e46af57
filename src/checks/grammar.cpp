// Reports what the policy parser recorded: grammar errors, duplicate keys and unfilled
// placeholders.

#include "rules.h"

namespace rolecall {

void check_grammar(const Document& document, const Analysis& /*analysis*/, Findings& findings) {
  const Policy& policy = document.policy;
  for (const GrammarError& fault : policy.faults) {
    if (fault.kind == GrammarError::Kind::DuplicateKey) {
      findings.add("duplicate-key", fault.span, fault.message)
          .also(fault.first, "first here")
          .advise(
              "merge the two; IAM refuses a repeated key, and other tools silently drop the first");
    } else if (fault.kind == GrammarError::Kind::Blank) {
      findings
          .add("invalid-policy", fault.span,
               fault.message + " while its variable keeps its default")
          .at(Severity::Note)
          .advise("IAM would refuse that; --var or --var-file gives the real value");
    } else {
      findings.add("invalid-policy", fault.span, fault.message)
          .advise("IAM refuses the policy until this is corrected");
    }
  }

  if (policy.placeholders.empty()) return;
  std::vector<std::string_view> names;
  names.reserve(policy.placeholders.size());
  for (const auto& [mark, span] : policy.placeholders) names.push_back(mark);
  findings
      .add("unfilled-placeholder", policy.placeholders[0].second,
           format_text("the policy holds {}: {}", pluralise(names.size(), "placeholder"),
                       join_words(names, "and", 12)))
      .advise(
          "fill them in before the policy is sent to IAM, which would refuse them or take them "
          "literally");
}

}  // namespace rolecall
