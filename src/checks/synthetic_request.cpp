// Makes up an ARN for each Resource pattern of a statement, and evaluates a request on it against
// all of the role's policies.

#include "synthetic_request.h"

#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// Makes up an ARN for `synthetic` in the partition, region and account of `pattern`. Returns
/// nothing if `pattern` cannot match such a resource.
std::optional<std::string> synthetic_arn(const SyntheticRequest& synthetic,
                                         std::string_view pattern) {
  if (synthetic.service.empty()) return instance_of(pattern, "x");
  const Arn wanted = split_arn(pattern).value_or(Arn{"arn", "*", "*", "*", "*", "*"});
  const bool named =
      synthetic.any_name && wanted.resource.starts_with(before(synthetic.resource, "/"));
  const std::string resource = named ? instance_of(wanted.resource, "x") : synthetic.resource;
  if (!glob(wanted.resource, resource) || !glob(wanted.service, synthetic.service))
    return std::nullopt;
  const bool bucket = synthetic.service == "s3";
  const auto field = [](std::string_view text, bool absent) {
    return absent ? "" : instance_of(text, "x");
  };
  return "arn:" + instance_of(wanted.partition, "aws") + ":" + std::string(synthetic.service) +
         ":" + field(wanted.region, bucket || synthetic.service == "iam") + ":" +
         field(wanted.account, bucket) + ":" + resource;
}

Request request_of(const SyntheticRequest& synthetic, std::string arn) {
  Request request = request_for(synthetic.action->name(),
                                {.arn = std::move(arn), .request_tags = synthetic.sent_tags}, {});
  std::erase_if(request.context.entries, [](const Context::Entry& entry) {
    return entry.key == "aws:ResourceAccount" || entry.key == "aws:RequestedRegion";
  });
  request.context.distinct_symbols = true;
  for (const Value& entry :
       synthetic.context == nullptr ? std::span<const Value>() : synthetic.context->items())
    request.context.set(entry.key, entry.is_scalar() ? std::vector{std::string(entry.text)}
                                                     : std::vector<std::string>());
  return request;
}

bool is_unlimited(const Policies& policies) {
  return std::ranges::all_of(policies, [](const Policy* policy) {
    return std::ranges::all_of(policy->statements, &Statement::allows);
  });
}

}  // namespace

bool lets_synthetic_through(const Statement& statement, const SyntheticRequest& synthetic,
                            const Layers& layers) {
  if (!statement.allows || statement.uncertain || !statement.covers(*synthetic.action))
    return false;
  const bool outright =
      synthetic.service.empty() || (statement.conditions.empty() && statement.on_every_resource());
  if (outright && layers.boundary.empty() && layers.scp.empty() && is_unlimited(layers.identity))
    return true;

  static const std::vector<Operand> everything = {{.text = "*"}};
  for (const Operand& pattern :
       statement.resources.negated ? everything : statement.resources.items) {
    std::optional<std::string> arn = synthetic_arn(synthetic, pattern.text);
    if (!arn) continue;
    Request request = request_of(synthetic, std::move(*arn));
    if (!synthetic.service.empty() && !lets_through(statement, request)) continue;
    const Decision decision = decide_own_call(layers, request);
    const bool own_layer = decision.layer == Layer::Identity &&
                           (decision.statement == nullptr || decision.statement->allows);
    if (decision.verdict == Verdict::Allow ||
        (own_layer && (synthetic.service.empty() || !decision.denied())))
      return true;
  }
  return false;
}

std::string origin_of(const Policy& policy, const Analysis& analysis) {
  const std::string& name = analysis.document_of(policy).name;
  return name.empty() ? "" : format_text(" (in {})", name);
}

}  // namespace rolecall
