// Resolves the ARN of an attached managed policy to an AWS managed policy or to one that the stack
// declares, and reports ARNs that are wrong.

#include <ranges>

#include "mapper.h"
#include "rolecall/catalog/catalog.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/format.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

std::string letters_of(std::string_view name) {
  std::string letters = lower(name);
  std::erase_if(letters, [](char c) { return !is_alphanumeric(c); });
  return letters;
}

/// Reports an AWS managed policy's ARN that has the wrong path or a likely typo. Any other unknown
/// name is accepted, because the policy may be newer than the catalog.
std::optional<Diagnostic> diagnose_aws_arn(const Value& arn, std::string_view partition) {
  const std::string_view name = after_last(arn.text, '/');
  if (name.empty() || has_symbol(after(arn.text, ":policy/"))) return std::nullopt;
  if (const catalog::ManagedPolicy* known = catalog::managed_policy(name)) {
    const std::string right = format_text(":policy{}{}", known->path.view(), name);
    // The catalog has the paths of this partition only.
    if (partition != "aws" || arn.text.ends_with(right)) return std::nullopt;
    return Diagnostic{
        "invalid-arn", arn.span,
        format_text("AWS keeps {} under the path {}, so its ARN is arn:aws:iam::aws{}", name,
                    known->path.view(), right),
        false};
  }
  const std::string letters = letters_of(name);
  const auto* similar =
      find_first(catalog::kTables.policies, [&](const catalog::ManagedPolicy& known) {
        return (edit_distance(known.name.view(), name, 1) <= 1 && !is_digit(name.back())) ||
               letters_of(known.name.view()) == letters;
      });
  if (similar == nullptr) return std::nullopt;
  return Diagnostic{
      "invalid-arn", arn.span,
      format_text("AWS has no policy called {}; did you mean {}?", name, similar->name.view())};
}

}  // namespace

const Policy* Mapper::own_policy(std::string_view arn) const {
  const Policy* likely = nullptr;
  const auto [first, last] = managed_.equal_range(after_last(arn, '/'));
  for (const auto& [own_arn, policy] : std::ranges::subrange(first, last) | std::views::values) {
    if (own_arn == arn) return policy;
    // An account that is not known may be the one that the ARN spells out, but is never "aws".
    if (!is_aws_arn(arn) &&
        may_overlap(escaped(after(own_arn, ":iam:")), escaped(after(arn, ":iam:"))))
      likely = policy;
  }
  return likely;
}

void Mapper::check_attachment(const Value& arn) {
  const auto fields = split_arn(arn.text);
  if (!arn.is_string() || arn.text.empty() || (!fields && has_symbol(arn.text)) ||
      !checked_.emplace(arn.span.source, arn.span.begin).second)
    return;
  const bool well_formed = fields && fields->scheme == "arn" && fields->service == "iam" &&
                           fields->region.empty() && fields->resource.starts_with("policy/");
  if (!well_formed && !has_symbol(before(arn.text, "policy/"))) {
    const std::string_view remark =
        arn.text.contains("cluster-access-policy")
            ? "; it is an EKS access policy, which belongs on an access entry"
            : "";
    model_.diagnostics.push_back(
        {"invalid-arn", arn.span,
         format_text("\"{}\" is not a policy's ARN (arn:PARTITION:iam::ACCOUNT:policy/NAME){}",
                     arn.text, remark)});
  } else if (well_formed && contains(partitions(), fields->partition) &&
             !model_.location.region.empty() && fields->partition != stack_.location.partition) {
    model_.diagnostics.push_back(
        {"wrong-partition", arn.span,
         format_text("{} is in the partition {}, but the role is in {}", arn.text,
                     fields->partition, stack_.location.partition)});
  } else if (const std::string_view name = after_last(arn.text, '/');
             is_aws_arn(arn.text) && managed_.contains(name) &&
             catalog::managed_policy(name) == nullptr &&
             managed_.find(name)->second.first != arn.text) {
    model_.diagnostics.push_back(
        {"invalid-arn", arn.span,
         format_text(
             "{} is a policy that this code makes, so its ARN has your account in place of \"aws\"",
             name)});
  } else if (auto diagnostic = well_formed && is_aws_arn(arn.text)
                                   ? diagnose_aws_arn(arn, fields->partition)
                                   : std::nullopt) {
    model_.diagnostics.push_back(std::move(*diagnostic));
  }
}

void Mapper::attach(Role& role, const Value& arn, Policies& layer) {
  if (!arn || arn.kind == Value::Kind::Null || arn.text.empty()) return;
  check_attachment(arn);
  const std::string_view name = after_last(arn.text, '/');
  const Policy* policy = nullptr;
  if (is_aws_arn(arn.text)) {
    const auto [entry, is_new] = aws_managed_.try_emplace(std::string(name));
    if (is_new) entry->second = import_managed_policy(name, arn.span, model_);
    policy = entry->second;
  }
  const bool of_aws = policy != nullptr;
  if (!of_aws) policy = own_policy(arn.text);
  if (policy == nullptr) {
    const bool is_boundary = &layer == &role.layers.boundary;
    role.gaps.add(is_boundary ? Gap::Kind::UnreadBoundary : Gap::Kind::UnreadPolicy, arn.span,
                  is_boundary ? "its permissions boundary" : "an attached policy");
  } else if (!contains(layer, policy)) {
    layer.push_back(policy);
    role.attachments.push_back({policy, std::string(name), arn.span, of_aws});
  }
}

}  // namespace rolecall
