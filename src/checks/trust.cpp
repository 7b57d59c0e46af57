// Checks that a trust policy lets the intended workload assume the role, and keeps other service
// accounts out.

#include "rolecall/workload/trust.h"

#include "rolecall/eval/match.h"
#include "rolecall/syntax/builtin.h"
#include "rolecall/text/arn.h"
#include "rolecall/text/glob.h"
#include "rolecall/text/symbol.h"
#include "rolecall/workload/registry.h"
#include "rules.h"

namespace rolecall {
namespace {

/// Why an attempt to assume the role fails, and how to fix it. It is an error only if `certain`.
struct Blame {
  std::string reason;
  std::string help;
  bool certain = true;
};

Blame blame_key(const Condition& condition, const Entrance& entrance) {
  const std::string_view key = condition.key;
  if (entrance.service != nullptr)
    return {format_text("its request never carries the key {}", key),
            "remove the condition, or test a key that it sends", entrance.is_for_pods()};
  const std::string right = entrance.issuer + (iends_with(key, ":aud") ? ":aud" : ":sub");
  const std::string help = format_text("spell the key {}", right);
  if (key.contains("oidc-provider/"))
    return {format_text("the key {} holds the provider's ARN, not the issuer alone", key), help};
  if (key.contains("://")) return {format_text("the key {} starts with a scheme", key), help};
  return {format_text("its request has the key {}, not {}", right, key),
          "name the same issuer in the provider and in the keys"};
}

Blame blame_condition(const Condition& condition, const Refusal& refusal,
                      const Entrance& entrance) {
  const Context::Entry* actual = refusal.request.context.find(condition.key);
  if (actual == nullptr || actual->values.empty()) return blame_key(condition, entrance);
  std::vector<std::string> values;
  values.reserve(condition.values.size());
  for (const Operand& value : condition.values)
    values.push_back(format_text("\"{}\"", value.node->text));
  const std::string wanted = join_words(values, "or", 3);
  if (condition.op.test != Operator::Test::Like && wanted.contains('*')) {
    return {format_text("{} takes the * in {} literally", condition.block->key, wanted),
            "use StringLike, or give the value in full"};
  }
  Blame blame{format_text("{} is \"{}\", and the policy tests for {}", condition.key,
                          actual->values[0], wanted),
              "correct the condition"};
  if (iends_with(condition.key, ":aud")) {
    blame.certain = wanted.contains(kSubjectPrefix);  // an annotation can change the audience
    blame.help =
        blame.certain ? "test the service account under :sub" : "test for sts.amazonaws.com";
  } else if (iends_with(condition.key, ":sub")) {
    blame.help = "a subject is system:serviceaccount:NAMESPACE:NAME";
  }
  return blame;
}

Finding& report_refusal(std::string_view rule, const std::string& who, const Entrance& entrance,
                        const Refusal& refusal, Findings& findings) {
  const Statement& statement = *entrance.statement;
  Span span = statement.actions.node->key_span();
  Blame blame{format_text("the policy does not allow it {}", refusal.action),
              format_text("add {} to Action", refusal.action)};
  if (refusal.decision.verdict == Verdict::ExplicitDeny) {
    span = refusal.decision.statement->actions.node->key_span();
    blame = {format_text("a Deny stops {}", refusal.action), "exempt it from the Deny", false};
  } else if (refusal.condition != nullptr &&
             action_matches(statement, refusal.action) != Truth::No) {
    span = refusal.condition->node->key_span();
    blame = blame_condition(*refusal.condition, refusal, entrance);
  } else if (entrance.is_for_pods() && refusal.action == "sts:TagSession") {
    blame.certain = false;  // an association can switch session tags off
  }
  Finding& finding =
      findings.add(rule, span, format_text("{} cannot assume the role: {}", who, blame.reason));
  finding.effects.emplace_back(entrance.effect());
  return finding.at(blame.certain ? Severity::Error : Severity::Warning)
      .advise(blame.help)
      .about(refusal.action);
}

void check_openness(const Policy& trust, const Entrance& entrance, Findings& findings) {
  const std::vector<const Operand*> subjects = subjects_of(entrance);
  const Span span = subjects.empty() ? entrance.principal->id.node->span : subjects[0]->node->span;
  const std::string help = format_text(
      "test {}:sub for system:serviceaccount:NAMESPACE:NAME, with StringEquals", entrance.issuer);
  if (admits_unnamed_account(trust, entrance, "<another-namespace>")) {
    findings
        .add("trusts-any-service-account", span,
             format_text("any service account in the cluster can assume the role: {}",
                         subjects.empty() ? "no condition tests sub"
                                          : "the condition on sub does not limit it"))
        .advise(help);
    return;
  }
  for (const Operand* subject : subjects) {
    const std::string_view name_space = before(after(subject->text, kSubjectPrefix), ":");
    const Condition* holder = find_first(entrance.statement->conditions, [&](const Condition& c) {
      return subject >= c.values.data() && subject < c.values.data() + c.values.size();
    });
    if (name_space == "*" && holder->op.test == Operator::Test::Like) {
      findings
          .add("trusts-any-service-account", subject->node->span,
               format_text("the sub {} lets in a service account of that name from any namespace",
                           subject->text))
          .advise(help);
    } else if (!name_space.empty() && subject->text.ends_with('*') &&
               admits_unnamed_account(trust, entrance, name_space)) {
      findings
          .add("trusts-any-service-account", subject->node->span,
               format_text("the sub {} lets in any service account in {}", subject->text,
                           name_space))
          .advise(help);
    }
  }
  const auto on_audience = [](const Condition& condition) {
    return iends_with(condition.key, ":aud") || has_symbol(after_last(condition.key, ':'));
  };
  if (!entrance.statement->uncertain &&
      std::ranges::none_of(entrance.statement->conditions, on_audience)) {
    findings
        .add("trusts-any-audience", entrance.principal->id.node->span,
             "no condition tests aud, so the role accepts any audience that its provider lists")
        .advise(format_text("test {}:aud for sts.amazonaws.com", entrance.issuer));
  }
}

void check_service_account(const ServiceAccount& account, const Role& role, Findings& findings) {
  const Policy& trust = *role.layers.resource[0];
  const std::string who = format_text("the service account {}{}{}", account.name_space,
                                      account.name_space.empty() ? "" : "/", account.name);
  std::optional<std::pair<Entrance, Refusal>> closest;
  for (const Entrance& entrance : entrances_of(trust)) {
    if (!entrance.is_for_pods() || (entrance.service != nullptr) != account.pod_identity) continue;
    std::optional<Refusal> refusal = try_entrance(trust, entrance, &account);
    // If the entrance refuses every service account, trust-shuts-out reports that instead.
    if (!refusal || try_entrance(trust, entrance)) return;
    if (!closest) closest = {entrance, std::move(*refusal)};
  }
  const auto unclear = [&](const Statement& statement) {
    return std::ranges::any_of(statement.principals.items, [&](const Principal& named) {
      return has_symbol(named.id.text) &&
             named.type ==
                 (account.pod_identity ? Principal::Type::Service : Principal::Type::Federated);
    });
  };
  if (!closest && (trust.partial || std::ranges::any_of(trust.statements, unclear))) return;
  Finding& finding =
      closest
          ? report_refusal("trust-names-another", who, closest->first, closest->second, findings)
          : findings
                .add(
                    "trust-names-another", trust.anchor(),
                    format_text(
                        "{} cannot assume the role: it comes through {}, which the policy does not "
                        "trust",
                        who,
                        account.pod_identity ? kPodIdentity : "the cluster's OIDC provider (IRSA)"))
                .at(Severity::Error);
  finding.advise("trust this service account, or point it at its own role")
      .also(account.span, "this service account uses the role");
  if (role.trust_guessed) finding.at(Severity::Warning).assume("these files describe one role");
}

/// Reports a role that trusts only other controllers' service accounts. No manifest gives the
/// workload's own account here, so an unfamiliar name is accepted.
void check_subjects(const Simulation& simulation, const std::vector<Entrance>& entrances,
                    const ProfileRegistry& profiles, Findings& findings) {
  const Operand* foreign = nullptr;
  for (const Entrance& entrance : entrances) {
    if (subjects_of(entrance).empty()) return;
    for (const Operand* subject : subjects_of(entrance)) {
      const std::string_view name = after_last(subject->text, ':');
      const bool known = std::ranges::any_of(
                             builtin_document("other-controllers.yaml")["service-accounts"].items(),
                             [&](const Value& pattern) { return glob(pattern.text, name); }) ||
                         std::ranges::any_of(profiles.all(), [&](const Profile* other) {
                           return other->runs_as(name) != Truth::No;
                         });
      if (!known || simulation.profile().runs_as(name) != Truth::No) return;
      foreign = subject;
    }
  }
  if (foreign == nullptr || simulation.profile().service_accounts.empty()) return;
  findings
      .add("trust-names-another", foreign->node->span,
           format_text("the role is {}'s, but trusts only {}", simulation.profile().title,
                       foreign->text))
      .assume(format_text("{} does not run under that name", simulation.profile().title))
      .advise("trust its own service account");
}

/// Returns the first principal if none of them can be the workload's, else null. `by_service` means
/// that an AWS service assumes the role for the workload, as EC2 does for a node.
const Principal* wrong_principal(const Policy& trust, bool by_service) {
  const Principal* first = nullptr;
  for (const Statement& statement : trust.statements) {
    for (const Principal& principal : statement.principals.items) {
      // A controller may also come through another role, or through its cluster's own provider.
      if (has_symbol(before(principal.id.text, ".")) ||
          (!by_service && principal.type != Principal::Type::Service))
        return nullptr;
      if (first == nullptr) first = &principal;
    }
  }
  return first;
}

void check_principal(const Simulation& simulation, const std::vector<Entrance>& entrances,
                     Findings& findings) {
  const Role& role = *simulation.role;
  const Policy& trust = *role.layers.resource[0];
  const bool by_service =
      simulation.workload.mode != nullptr && !simulation.workload.mode->services.empty();
  if (!by_service && simulation.profile().service_accounts.empty()) return;
  std::vector<std::string_view> services =
      by_service ? simulation.workload.mode->services : std::vector{kPodIdentity};
  // A controller may borrow the role of any kind of node.
  for (const Mode& mode : by_service ? std::span<const Mode>() : ProfileRegistry::of_nodes().modes)
    services.insert(services.end(), mode.services.begin(), mode.services.end());
  if (trust.partial || std::ranges::any_of(services, [&](std::string_view service) {
        return trusts_service({&trust}, service);
      }))
    return;
  const Principal* named = wrong_principal(trust, by_service);
  if (named == nullptr || (!by_service && std::ranges::any_of(entrances, &Entrance::is_for_pods)))
    return;
  Finding& finding =
      findings.add("trust-names-another", named->id.node->span,
                   format_text("{} cannot assume the role: it trusts {}, not {}",
                               simulation.profile().title, named->id.text,
                               by_service ? join_words(services, "or")
                                          : format_text("{} or an OIDC provider", kPodIdentity)));
  finding.at(role.trust_guessed ? Severity::Warning : Severity::Error)
      .advise("correct the principal");
  if (role.trust_guessed) finding.assume("these files describe one role");
}

/// Checks EC2's service principal against the partition. In China it is also called
/// ec2.amazonaws.com.cn, and CreateNodegroup has been seen to require that name.
void check_partition_name(const Simulation& simulation, const std::vector<Entrance>& entrances,
                          Findings& findings) {
  const auto named = [&](std::string_view service) {
    return find_first(entrances,
                      [&](const Entrance& e) { return e.principal->id.text == service; });
  };
  const Entrance* global = named(kEc2);
  const Entrance* china = named("ec2.amazonaws.com.cn");
  const std::string& partition = simulation.workload.stated.partition;
  if (simulation.workload.mode == nullptr || !contains(simulation.workload.mode->services, kEc2))
    return;
  if (simulation.workload.location.partition == "aws-cn" && global != nullptr && china == nullptr) {
    findings
        .add("trust-names-another", global->principal->id.node->span,
             "in China, EKS may refuse a node role that does not trust ec2.amazonaws.com.cn")
        .advise("trust both names");
  } else if (contains(partitions(), partition) && partition != "aws-cn" && china != nullptr &&
             global == nullptr) {
    findings
        .add("trust-names-another", china->principal->id.node->span,
             format_text("ec2.amazonaws.com.cn is no service in the partition {}", partition))
        .advise("trust ec2.amazonaws.com");
  }
}

}  // namespace

void check_entrances(const Document& document, const Analysis& /*analysis*/, Findings& findings) {
  const Policy& trust = document.policy;
  if (trust.kind != Policy::Kind::Trust) return;
  for (const Entrance& entrance : entrances_of(trust)) {
    if (const std::optional<Refusal> refusal = try_entrance(trust, entrance)) {
      report_refusal("trust-shuts-out", std::string(entrance.title()), entrance, *refusal,
                     findings);
    } else if (entrance.service == nullptr) {
      check_openness(trust, entrance, findings);
    }
  }
}

void check_role_trust(const Role& role, const Analysis& analysis, Findings& findings) {
  if (role.layers.resource.empty()) return;
  for (const ServiceAccount& account : role.service_accounts)
    check_service_account(account, role, findings);
  const std::vector<Entrance> entrances = entrances_of(*role.layers.resource[0]);
  const std::vector<const Simulation*> simulations = analysis.simulations_of(role);
  for (const Simulation* simulation : simulations) {
    check_partition_name(*simulation, entrances, findings);
    // Skip a role whose service accounts were checked above, and controllers that share a role: on
    // a node role, they use the node's credentials.
    if (!role.service_accounts.empty() ||
        (simulations.size() > 1 && simulation->profile().dedicated))
      continue;
    check_principal(*simulation, entrances, findings);
    if (std::ranges::all_of(entrances, &Entrance::is_for_pods))
      check_subjects(*simulation, entrances, analysis.profiles, findings);
  }
}

}  // namespace rolecall
