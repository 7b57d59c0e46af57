// Reports the dangerous grants that rules/dangers.yaml lists, such as those that let a role
// escalate its privileges or pass any role.

#include <set>

#include "rolecall/catalog/catalog.h"
#include "rolecall/syntax/builtin.h"
#include "synthetic_request.h"

namespace rolecall {
namespace {

/// One permission that a danger needs. Any one of `synthetics` is enough. With `or_itself`, a grant
/// on the role itself, or on one of its managed policies, counts too.
struct Step {
  std::vector<SyntheticRequest> synthetics;
  bool or_itself = false;
};

struct Danger {
  std::string_view rule;
  Severity severity;
  std::string_view effect;
  bool account_admin;
  std::vector<Step> steps;
};

struct Dangers {
  std::vector<Danger> all;
  /// An index from each action in a danger's first step to that danger's bit, in catalog order.
  std::vector<std::pair<const catalog::Action*, uint64_t>> triggers;
};

Step read_step(const Value& node) {
  Step step{.or_itself = expect_bool(node["or-itself"])};
  const std::string_view on = node["on"].text;
  for (const Value& action : node["action"].as_list()) {
    step.synthetics.push_back({.action = catalog::find_action(action.text),
                               .service = before(on, ":"),
                               .resource = replace_all(after(on, ":"), "{name}", "<another>"),
                               .any_name = expect_bool(node["any-name"]),
                               .context = &node["context"]});
  }
  return step;
}

const Dangers& dangers() {
  static const Dangers table = [] {
    Dangers read;
    for (const Value& node : builtin_document("dangers.yaml").items()) {
      Danger danger{node["rule"].text,
                    severity_named(node["severity"].text).value_or(Severity::Warning),
                    node["effect"].text, expect_bool(node["account-admin"])};
      for (const Value& step : node["steps"].as_list()) danger.steps.push_back(read_step(step));
      for (const SyntheticRequest& synthetic : danger.steps[0].synthetics)
        read.triggers.emplace_back(synthetic.action, uint64_t{1} << read.all.size());
      read.all.push_back(std::move(danger));
    }
    std::ranges::sort(read.triggers);
    return read;
  }();
  return table;
}

/// A quick filter: one bit for each danger whose first step the statement may grant. It is zero for
/// most statements.
uint64_t suspects_in(const Statement& statement) {
  if (!statement.allows) return 0;
  if (statement.actions.negated) return UINT64_MAX;
  const auto& triggers = dangers().triggers;
  uint64_t bits = 0;
  for (const ActionPattern& pattern : statement.actions.items) {
    const catalog::Action* end = pattern.candidates.data() + pattern.candidates.size();
    for (auto next =
             std::ranges::lower_bound(triggers, std::pair(pattern.candidates.data(), uint64_t{0}));
         next != triggers.end() && next->first < end; ++next)
      bits |= next->second;
  }
  return bits;
}

class DangerSearch {
 public:
  /// `simulations` is empty for a role that runs no known workload.
  DangerSearch(const Role& role, std::vector<const Simulation*> simulations,
               const Analysis& analysis, Findings& findings)
      : role_(role),
        simulations_(std::move(simulations)),
        analysis_(analysis),
        findings_(findings) {}

  Span find_admin_grant() const {
    for (const Policy* policy : role_.layers.identity) {
      for (const Statement& statement : policy->statements) {
        const uint64_t suspects = suspects_in(statement);
        for (size_t i = 0; suspects != 0 && i < dangers().all.size(); ++i) {
          if (!dangers().all[i].account_admin) continue;
          const Step& step = dangers().all[i].steps[0];
          const SyntheticRequest* synthetic = find_first(
              step.synthetics,
              [&](const SyntheticRequest& each) { return passes(step, each, statement); });
          if (synthetic == nullptr) continue;
          const Attachment* attached = find_first(role_.attachments, [&](const Attachment& each) {
            return each.of_aws && each.policy == policy;
          });
          return attached != nullptr ? attached->span : statement.span_for(synthetic->action);
        }
      }
    }
    return {};
  }

  std::vector<DangerousGrant> list() const {
    std::vector<DangerousGrant> found;
    for (const Danger& danger : dangers().all) {
      const auto is_granted = [&](const Step& step) { return granted_anywhere(step) != nullptr; };
      if (danger.severity != Severity::Note && std::ranges::all_of(danger.steps, is_granted))
        found.push_back(
            {danger.effect, granted_anywhere(danger.steps[0])->name(), danger.account_admin});
    }
    return found;
  }

  void search(const Policy& policy) {
    for (const Statement& statement : policy.statements) {
      const uint64_t suspects = suspects_in(statement);
      for (size_t i = 0; suspects != 0 && i < dangers().all.size(); ++i) {
        if (((suspects >> i) & 1) != 0) try_danger(dangers().all[i], policy, statement);
      }
      said_.clear();
    }
    if (worst_.danger) report(worst_);
    worst_ = {};
  }

 private:
  struct Hit {
    const Danger* danger;
    const Policy* policy;
    const Statement* statement;
    std::vector<const catalog::Action*> actions;
  };

  bool passes(const Step& step, const SyntheticRequest& synthetic,
              const Statement& statement) const {
    if (lets_synthetic_through(statement, synthetic, role_.layers)) return true;
    if (!step.or_itself || role_.name.empty()) return false;
    const auto reaches = [&](std::string resource) {
      SyntheticRequest itself = synthetic;
      itself.resource = std::move(resource);
      return lets_synthetic_through(statement, itself, role_.layers);
    };
    if (synthetic.resource.starts_with("role/")) return reaches("role/" + role_.name);
    return std::ranges::any_of(role_.attachments, [&](const Attachment& attached) {
      return analysis_.document_of(*attached.policy).use == Document::Use::Managed &&
             reaches("policy/" + attached.name);
    });
  }

  const catalog::Action* granted_anywhere(const Step& step) const {
    for (const SyntheticRequest& synthetic : step.synthetics) {
      for (const Policy* policy : role_.layers.identity) {
        if (std::ranges::any_of(policy->statements, [&](const Statement& statement) {
              return passes(step, synthetic, statement);
            }))
          return synthetic.action;
      }
    }
    return nullptr;
  }

  void try_danger(const Danger& danger, const Policy& policy, const Statement& statement) {
    // For a role that runs no known workload, report only each policy's worst danger, as a note.
    if (simulations_.empty() &&
        (danger.severity == Severity::Note || (worst_.danger && worst_.danger <= &danger)))
      return;
    const bool is_moot = said_.contains("privilege-escalation") &&
                         statement.pattern_for(*danger.steps[0].synthetics[0].action) == blanket_;
    if (is_moot || (danger.rule != "dangerous-grant" && said_.contains(danger.rule))) return;
    Hit hit{&danger, &policy, &statement};
    for (const SyntheticRequest& synthetic : danger.steps[0].synthetics) {
      if (passes(danger.steps[0], synthetic, statement)) hit.actions.push_back(synthetic.action);
      if (simulations_.empty() && !hit.actions.empty()) break;
    }
    if (hit.actions.empty()) return;
    for (const Step& step : std::span(danger.steps).subspan(1)) {
      if (hit.actions.emplace_back(granted_anywhere(step)) == nullptr) return;
    }
    if (simulations_.empty()) {
      worst_ = std::move(hit);
      return;
    }
    if (said_.insert(danger.rule).second && danger.rule == "privilege-escalation")
      blanket_ = statement.pattern_for(*hit.actions[0]);
    report(hit);
  }

  /// The subject of the message. If controllers share a node's role, this names the node.
  std::string_view holder() const {
    if (simulations_.empty()) return "the policy's holder";
    const auto* shared = find_first(simulations_, [](const Simulation* simulation) {
      return !simulation->profile().dedicated;
    });
    return (shared != nullptr ? *shared : simulations_[0])->profile().title;
  }

  void report(const Hit& hit) const {
    std::vector<std::string> names;
    names.reserve(hit.actions.size());
    for (const catalog::Action* action : hit.actions) names.emplace_back(action->name());
    const ActionPattern* pattern = hit.statement->pattern_for(*hit.actions[0]);
    const std::string through =
        pattern == nullptr || pattern->exact ? "" : format_text(", through \"{}\"", pattern->text);
    // The later steps may be granted by other policies.
    const size_t own = names.size() + 1 - hit.danger->steps.size();
    const std::string rest =
        own == names.size() ? "" : " with " + join_words(std::span(names).subspan(own));
    Finding& finding =
        findings_.add(hit.danger->rule, hit.statement->span_for(hit.actions[0]),
                      format_text("{} may call {}{}{}{}, so {}", holder(),
                                  join_words(std::span(names).first(own)), through,
                                  origin_of(*hit.policy, analysis_), rest, hit.danger->effect));
    finding
        .at(simulations_.empty()
                ? Severity::Note
                : std::min(hit.danger->severity, role_.gaps.could_hide(Hidden::Boundary)
                                                     ? Severity::Warning
                                                     : Severity::Error))
        .assume(role_.gaps.could_hide(Hidden::Boundary)
                    ? "the role's boundary, which cannot be read, allows it"
                    : "")
        .advise(hit.danger->rule == "passes-any-role"
                    ? "limit the Resource of iam:PassRole to the roles that it needs to pass"
                    : "remove the grant, or limit its Resource");
    finding.actions = std::move(names);
  }

  const Role& role_;
  std::vector<const Simulation*> simulations_;
  const Analysis& analysis_;
  Findings& findings_;
  std::set<std::string_view> said_;         // rules already reported for this statement
  const ActionPattern* blanket_ = nullptr;  // its Action entry that allows privilege escalation
  Hit worst_{};
};

}  // namespace

Span admin_grant(const Role& role, const Analysis& analysis) {
  Findings unused;
  return role.gaps.could_hide(Hidden::Boundary)
             ? Span()
             : DangerSearch(role, {}, analysis, unused).find_admin_grant();
}

std::vector<DangerousGrant> dangerous_grants(const Role& role, const Model& model) {
  Findings unused;
  return DangerSearch(role, {}, {.model = model}, unused).list();
}

void check_role_dangers(const Role& role, const Analysis& analysis, Findings& findings) {
  std::vector<const Simulation*> simulations = analysis.simulations_of(role);
  if (simulations.empty()) return;
  DangerSearch search(role, std::move(simulations), analysis, findings);
  for (const Policy* policy : role.layers.identity) search.search(*policy);
}

void check_policy_dangers(const Document& document, const Analysis& analysis, Findings& findings) {
  const Policy& policy = document.policy;
  if (policy.kind != Policy::Kind::Identity || analysis.simulation_of(policy) != nullptr) return;
  const Role alone{.layers = {.identity = {&policy},
                              .boundary = analysis.limits.boundary,
                              .scp = analysis.limits.scp}};
  DangerSearch(alone, {}, analysis, findings).search(policy);
}

}  // namespace rolecall
