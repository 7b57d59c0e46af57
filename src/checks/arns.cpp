// Reports ARNs in Resource that are malformed or in the wrong partition.

#include <map>
#include <set>

#include "rolecall/catalog/catalog.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"
#include "rules.h"

namespace rolecall {
namespace {

bool is_plain(std::string_view field) {
  return std::ranges::none_of(
      field, [](char c) { return c == '*' || c == '?' || c == '$' || c == kSymbolLead; });
}

/// Whether `text` looks like a region, such as us-gov-west-1. There is no list, so new regions
/// pass.
bool is_region(std::string_view text) {
  constexpr auto kDirections =
      std::to_array<std::string_view>({"north", "south", "east", "west", "central", "northeast",
                                       "northwest", "southeast", "southwest"});
  const auto parts = split(text, '-');
  return text == "global" || text == "aws-global" ||
         (parts.size() >= 3 && all_digits(parts.back()) &&
          contains(kDirections, parts[parts.size() - 2]) && text == lower(text));
}

struct ArnFault {
  std::string message;
  Severity severity = Severity::Error;
};

ArnFault fault_in_fields(const Arn& arn) {
  if (is_plain(arn.partition) && !contains(partitions(), arn.partition)) {
    // AWS adds partitions now and then.
    const std::string advice = suggestion(arn.partition, partitions());
    const bool may_be_new = arn.partition.starts_with("aws-") && !advice.contains("did you mean") &&
                            !arn.partition.contains("gov") && !arn.partition.contains("china") &&
                            !arn.partition.contains("cn");
    return {format_text("the partition \"{}\" is not known{}", arn.partition, advice),
            may_be_new ? Severity::Note : Severity::Error};
  }
  if (std::ranges::any_of(arn.service, [](char c) { return c >= 'A' && c <= 'Z'; }) &&
      catalog::is_core_service(arn.service)) {
    return {format_text("the service must be in lower case, not {}", arn.service),
            Severity::Warning};
  }
  const bool in_bucket =
      arn.service == "s3" && arn.account.empty() && !arn.resource.contains("accesspoint");
  if ((arn.service == "iam" || in_bucket) && !arn.region.empty() && is_plain(arn.region))
    return {format_text("an ARN of {} has no region, but this has {}", arn.service, arn.region)};
  if (!arn.region.empty() && is_plain(arn.region) && !is_region(arn.region))
    return {format_text("\"{}\" is not a region", arn.region), Severity::Warning};
  if (!arn.account.empty() && is_plain(arn.account) && !is_account_id(arn.account) &&
      std::ranges::any_of(arn.account, is_digit) && catalog::is_core_service(arn.service)) {
    return {format_text("the account {} is not twelve digits", arn.account), Severity::Warning};
  }
  return {};
}

ArnFault fault_in(const Operand& resource) {
  const std::string_view written = resource.node->text;
  if (has_symbol(before(resource.text, ":")) || written.starts_with('*') ||
      written.starts_with("${"))
    return {};
  if (!resource.text.starts_with("arn:")) return {"it does not start with arn:"};
  const auto arn = split_arn(resource.text);
  if (std::ranges::count(written, ':') < 5 && !written.ends_with('*') && !has_symbol(resource.text))
    return {"it lacks some of the six fields of arn:partition:service:region:account:resource",
            Severity::Warning};
  return arn ? fault_in_fields(*arn) : ArnFault();
}

/// Reports ARNs outside the policy's partition. That is the stated partition, or else the one that
/// most ARNs point to, by their region if they have one and otherwise by their partition field.
void check_partitions(const std::vector<std::pair<Arn, const Operand*>>& arns,
                      const std::string& stated, Findings& findings) {
  std::map<std::string_view, size_t> votes;
  for (const auto& [arn, resource] : arns)
    votes[is_region(arn.region) && arn.region.contains('-') && !arn.region.contains("global")
              ? partition_of_region(arn.region)
              : arn.partition] += 1;
  const std::string_view usual =
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  const bool is_stated = contains(partitions(), stated);
  const std::string_view home = is_stated ? stated : usual;
  for (const auto& [arn, resource] : arns) {
    if (arn.partition == home) continue;
    const bool contradicts =
        is_region(arn.region) && partition_of_region(arn.region) != arn.partition;
    findings
        .add("wrong-partition", resource->node->span,
             format_text("{} is in the partition {}, but the policy is for {}",
                         resource->node->text, arn.partition, home))
        .at(is_stated || contradicts ? Severity::Error : Severity::Warning)
        .advise(
            format_text("IAM refuses an ARN of another partition; start it with arn:{}:", home));
  }
}

}  // namespace

void check_arns(const Document& document, const Analysis& analysis, Findings& findings) {
  std::vector<std::pair<Arn, const Operand*>> arns;
  std::set<std::string> said;
  bool all_usual = analysis.location.partition.empty();
  for (const Statement& statement : document.policy.statements) {
    for (const Operand& resource : statement.resources.items) {
      if (resource.text == "*") continue;
      if (const ArnFault fault = fault_in(resource); !fault.message.empty()) {
        // Some services accept values other than ARNs in their resource policies.
        if (document.policy.kind != Policy::Kind::Identity && !resource.text.starts_with("arn:"))
          continue;
        if (!said.insert(fault.message).second && fault.severity == Severity::Note) continue;
        findings
            .add("invalid-arn", resource.node->span,
                 format_text("\"{}\" is not a valid ARN: {}", resource.node->text, fault.message))
            .at(fault.severity)
            .advise("correct the ARN");
      } else if (const auto arn = split_arn(resource.text);
                 arn && contains(partitions(), arn->partition)) {
        arns.emplace_back(*arn, &resource);
        all_usual = all_usual && arn->partition == "aws" && arn->region.size() < 2;
      }
    }
  }
  if (!arns.empty() && !all_usual) check_partitions(arns, analysis.location.partition, findings);
}

}  // namespace rolecall
