// Indexes roles by whom they trust, to narrow down the candidates for a hop, and confirms each
// candidate with the evaluator.

#include "hops.h"

#include <set>

#include "rolecall/catalog/catalog.h"
#include "rolecall/eval/match.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/recognise.h"
#include "rolecall/workload/trust.h"

namespace rolecall {
namespace {

using HopKind = AccessGraph::Edge::Kind;

constexpr std::string_view kLambda = "lambda.amazonaws.com";

bool grants_any(const Role& role, std::initializer_list<std::string_view> actions) {
  return std::ranges::any_of(actions, [&](std::string_view action) {
    return grants(role.layers.identity, *catalog::find_action(action));
  });
}

std::optional<Hop> try_assume(const Role& from, const Role& to, Request& request) {
  request.resource = to.arn;
  request.resource_account = account_of(to.arn);
  Layers layers = from.layers;
  layers.resource = to.layers.resource;
  const Decision decision = decide(layers, request);
  if (decision.verdict != Verdict::Allow || &from == &to) return std::nullopt;
  return Hop{HopKind::Assume, &to, place_of_grant(from, decision, request.action), "can assume"};
}

void add_passes(const Role& from, std::string_view service, const RoleList& candidates,
                std::vector<Hop>& hops) {
  Request request = request_for("iam:PassRole", {}, {});
  request.context.set("iam:PassedToService", {std::string(service)});
  const size_t most = hops.size() + HopFinder::kMostHops;
  for (const Role* to : candidates.within_reach(from, request.action)) {
    request.resource = to->arn;
    if (to == &from || hops.size() == most ||
        decide_alone(from.layers.identity, request).verdict != Verdict::Allow)
      continue;
    const Decision decision = decide_own_call(from.layers, request);
    if (decision.verdict == Verdict::Allow)
      hops.push_back(
          {HopKind::Pass, to, place_of_grant(from, decision, request.action), "can launch as"});
  }
}

std::vector<std::string_view> aws_principals_of(const Policy& trust) {
  std::vector<std::string_view> ids;
  for (const Statement& statement : trust.statements) {
    for (const Principal& principal : statement.principals.items) {
      if (principal.type == Principal::Type::Aws) ids.push_back(principal.id.text);
    }
  }
  return ids;
}

/// The literal prefix, up to any wildcard, of each resource on which the role is granted the
/// action.
std::vector<std::string_view> resource_starts(const Role& role, const catalog::Action& action) {
  std::vector<std::string_view> starts;
  for (const Policy* policy : role.layers.identity) {
    for (const Statement& statement : policy->statements) {
      if (!statement.allows || !statement.covers(action)) continue;
      if (statement.resources.negated) return {""};
      for (const Operand& resource : statement.resources.items)
        starts.push_back(resource.text.substr(0, resource.text.find_first_of("*?$")));
    }
  }
  return starts;
}

}  // namespace

Span place_of_grant(const Role& role, const Decision& decision, std::string_view action) {
  const Attachment* attached = find_first(role.attachments, [&](const Attachment& each) {
    return each.of_aws && each.policy == decision.policy;
  });
  if (attached != nullptr) return attached->span;
  return decision.statement == nullptr ? role.span
                                       : decision.statement->span_for(catalog::find_action(action));
}

RoleList::RoleList(std::vector<const Role*> roles) : roles_(std::move(roles)) {
  for (size_t i = 0; i < roles_.size(); ++i) by_arn_.emplace(roles_[i]->arn, i);
}

std::vector<const Role*> RoleList::within_reach(const Role& role, std::string_view action) const {
  std::set<size_t> found;
  for (const std::string_view start : resource_starts(role, *catalog::find_action(action))) {
    if (!start.contains('/')) return roles_;
    for (auto entry = by_arn_.lower_bound(start);
         entry != by_arn_.end() && entry->first.starts_with(start); ++entry)
      found.insert(entry->second);
  }
  std::vector<const Role*> roles;
  roles.reserve(found.size());
  for (const size_t index : found) roles.push_back(roles_[index]);
  return roles;
}

HopFinder::HopFinder(const Model& model, const std::function<bool(const Role&)>& is_goal,
                     const std::function<bool(const Role&)>& is_workload) {
  std::vector<const Role*> account;
  std::vector<const Role*> ec2;
  std::vector<const Role*> pods;
  std::vector<const Role*> lambda;
  std::vector<const Role*> goals;
  std::vector<const Role*> all;
  for (const Role& role : model.roles) {
    if (role.arn.empty() || role.layers.resource.empty()) continue;
    const std::vector<std::string_view> trusted = aws_principals_of(*role.layers.resource[0]);
    for (const std::string_view id : trusted) {
      if (id.contains(":role/")) trusting_[role_name_in(id)].push_back(&role);
    }
    if (std::ranges::any_of(trusted, [](std::string_view id) { return !id.contains('/'); }))
      account.push_back(&role);
    if (trusts_service(role.layers.resource, kEc2)) ec2.push_back(&role);
    if (trusts_service(role.layers.resource, kPodIdentity)) pods.push_back(&role);
    if (trusts_service(role.layers.resource, kLambda)) lambda.push_back(&role);
    if (is_goal(role)) goals.push_back(&role);
    all.push_back(&role);
  }
  for (std::vector<const Role*>* roles : {&account, &ec2, &pods, &lambda}) {
    const auto others =
        std::ranges::stable_partition(*roles, [&](const Role* role) { return is_goal(*role); });
    const auto dead_ends = std::ranges::remove_if(others, [&](const Role* role) {
      return !is_workload(*role) && !trusting_.contains(role->name) &&
             !grants_any(*role, {"sts:AssumeRole", "iam:PassRole", "iam:UpdateAssumeRolePolicy",
                                 "autoscaling:SetDesiredCapacity"});
    });
    roles->erase(dead_ends.begin(), dead_ends.end());
  }
  trusting_account_ = RoleList(std::move(account));
  trusting_ec2_ = RoleList(std::move(ec2));
  trusting_pods_ = RoleList(std::move(pods));
  trusting_lambda_ = RoleList(std::move(lambda));
  goals_ = RoleList(std::move(goals));
  all_ = RoleList(std::move(all));
}

/// Adds the hops that work by changing another role: rewriting an administrator's trust policy, or
/// adding policies to a role that `role` can already assume.
void HopFinder::add_takeovers(const Role& role, Request assume, std::vector<Hop>& hops) const {
  for (const std::string_view action :
       {"iam:UpdateAssumeRolePolicy", "iam:PutRolePolicy", "iam:AttachRolePolicy"}) {
    if (!grants_any(role, {action})) continue;
    const bool on_trust = action.contains("Assume");
    Request change = request_for(action, {}, {});
    for (const Role* to : (on_trust ? goals_ : all_).within_reach(role, action)) {
      change.resource = to->arn;
      const Decision decision = decide_own_call(role.layers, change);
      if (decision.verdict != Verdict::Allow || to == &role) continue;
      const Span grant = place_of_grant(role, decision, action);
      if (on_trust) {
        hops.push_back(
            {HopKind::Assume, to, grant, "can rewrite the trust policy of, and assume,"});
      } else if (to->layers.boundary.empty() && !to->gaps.could_hide(Hidden::Boundary) &&
                 try_assume(role, *to, assume)) {
        hops.push_back({HopKind::Escalate, to, grant, "can give any policy to, and assume,"});
      }
    }
  }
}

std::vector<Hop> HopFinder::hops_from(const Role& role) const {
  std::vector<Hop> hops;
  if (role.arn.empty()) return hops;
  Request request =
      request_for("sts:AssumeRole", {}, {.account = std::string(account_of(role.arn))});
  request.principal = role.arn;
  request.context.set("aws:PrincipalArn", {role.arn});
  request.context.set("sts:ExternalId", {});
  const auto try_each = [&](const std::vector<const Role*>& candidates, bool by_own_grant) {
    for (const Role* to : candidates) {
      request.resource = to->arn;
      if (hops.size() == kMostHops ||
          (by_own_grant && decide_alone(role.layers.identity, request).denied()) ||
          std::ranges::count(hops, to, &Hop::to) > 0)
        continue;
      if (const std::optional<Hop> hop = try_assume(role, *to, request)) hops.push_back(*hop);
    }
  };
  try_each(trusting_account_.within_reach(role, "sts:AssumeRole"), true);
  if (const auto named = trusting_.find(role.name); named != trusting_.end())
    try_each(named->second, false);
  add_takeovers(role, request, hops);
  if (!grants_any(role, {"iam:PassRole"})) return hops;
  if (grants_any(role, {"lambda:CreateFunction"}))
    add_passes(role, kLambda, trusting_lambda_, hops);
  if (grants_any(role, {"ec2:RunInstances", "ec2:CreateFleet", "ec2:RequestSpotInstances",
                        "ec2:AssociateIamInstanceProfile"}))
    add_passes(role, kEc2, trusting_ec2_, hops);
  if (grants_any(role, {"eks:CreatePodIdentityAssociation", "eks:UpdatePodIdentityAssociation"}))
    add_passes(role, kPodIdentity, trusting_pods_, hops);
  return hops;
}

}  // namespace rolecall
