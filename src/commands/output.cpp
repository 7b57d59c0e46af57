// Parses a generated policy as if it were a user's file, and compares its size with IAM's quotas.

#include "output.h"

#include "rolecall/import/import.h"
#include "rolecall/text/format.h"

namespace rolecall {

const Policy* parse_again(const std::string& text, Model& model) {
  return import_policies(std::make_shared<Source>("output.json", text), model)[0];
}

void remark_on_size(const Policy& policy, std::string_view name,
                    std::vector<std::string>& remarks) {
  const size_t size = policy_size(*policy.node);
  if (size <= kLargestManagedPolicy) return;
  remarks.push_back(
      format_text("{} has {} characters, over IAM's limit of {} for a managed policy{}", name, size,
                  kLargestManagedPolicy,
                  size > kLargestInlinePolicies
                      ? format_text(" and {} for a role's inline ones", kLargestInlinePolicies)
                      : ""));
}

}  // namespace rolecall
