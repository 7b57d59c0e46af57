#include "probe.h"

#include "rolecall/eval/match.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

/// In the partition, region and account of `pattern`.
std::optional<std::string> probe_arn(const Probe& probe, std::string_view pattern) {
  if (probe.service.empty()) return instance_of(pattern, "x");
  const Arn wanted = split_arn(pattern).value_or(Arn{"arn", "*", "*", "*", "*", "*"});
  const bool named = probe.any_name && wanted.resource.starts_with(before(probe.resource, "/"));
  const std::string resource = named ? instance_of(wanted.resource, "x") : probe.resource;
  if (!glob(wanted.resource, resource) || !glob(wanted.service, probe.service)) return std::nullopt;
  const bool bucket = probe.service == "s3";
  const auto field = [](std::string_view text, bool absent) {
    return absent ? "" : instance_of(text, "x");
  };
  return "arn:" + instance_of(wanted.partition, "aws") + ":" + std::string(probe.service) + ":" +
         field(wanted.region, bucket || probe.service == "iam") + ":" +
         field(wanted.account, bucket) + ":" + resource;
}

Request probe_request(const Probe& probe, std::string arn) {
  Request request = request_for(probe.action->name(),
                                {.arn = std::move(arn), .request_tags = probe.sent_tags}, {});
  std::erase_if(request.context.entries, [](const Context::Entry& entry) {
    return entry.key == "aws:ResourceAccount" || entry.key == "aws:RequestedRegion";
  });
  request.context.distinct_symbols = true;
  for (const Value& entry :
       probe.context == nullptr ? std::span<const Value>() : probe.context->items())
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

bool lets_probe_through(const Statement& statement, const Probe& probe, const Layers& layers) {
  if (!statement.allows || statement.uncertain || !statement.covers(*probe.action)) return false;
  const bool outright =
      probe.service.empty() || (statement.conditions.empty() && statement.on_every_resource());
  if (outright && layers.boundary.empty() && layers.scp.empty() && is_unlimited(layers.identity))
    return true;

  static const std::vector<Operand> everything = {{.text = "*"}};
  for (const Operand& pattern :
       statement.resources.negated ? everything : statement.resources.items) {
    std::optional<std::string> arn = probe_arn(probe, pattern.text);
    if (!arn) continue;
    Request request = probe_request(probe, std::move(*arn));
    if (!probe.service.empty() && !lets_through(statement, request)) continue;
    const Decision decision = decide_own_call(layers, request);
    const bool own_layer = decision.layer == Layer::Identity &&
                           (decision.statement == nullptr || decision.statement->allows);
    if (decision.verdict == Verdict::Allow ||
        (own_layer && (probe.service.empty() || !decision.denied())))
      return true;
  }
  return false;
}

std::string origin_of(const Policy& policy, const Analysis& analysis) {
  const std::string& name = analysis.document_of(policy).name;
  return name.empty() ? "" : say(" (in {})", name);
}

}  // namespace rolecall
