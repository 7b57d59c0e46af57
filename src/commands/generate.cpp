// `rolecall generate`: simulates the workload on an empty role to list its calls, builds the policy
// that allows them, and remarks on its assumptions and on the features left out.

#include "rolecall/fix/generate.h"

#include "output.h"
#include "rolecall/commands/rewrite.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/workload/bind.h"
#include "rolecall/workload/template_variables.h"

namespace rolecall {
namespace {

/// Remarks on what the generated policy assumes about a resource: its name, or its cluster tag.
void remark_on_target(const Target& target, const WorkloadContext& workload,
                      std::vector<std::string>& remarks) {
  const ResourceTemplate& shape = *target.shape;
  if (shape.describable && shape.tags.empty() && !shape.name.empty() && !target.described()) {
    add_unique(remarks, format_text("the {} is taken to be {}; --resources gives the real one",
                                    shape.noun, arn_pattern(shape, workload.location)));
  }
  for (const TagTemplate& tag : shape.tags) {
    if (!tag.fence || !tag.optional) continue;
    const std::string subject =
        contains(workload.features, kClusterTagFeature)
            ? "it"
            : format_text("it reaches other clusters; with --feature {} it", kClusterTagFeature);
    add_unique(
        remarks,
        format_text("{} requires the tag {}, which {} sets only if it is told the cluster's name",
                    subject, fill_location(tag.key, workload.location), workload.profile->title));
  }
}

}  // namespace

Generated generate_policy(const ResolvedSettings& settings) {
  Model model;
  Role& role = settings.add_role(model, {});
  role.stated = settings.options().named;
  if (role.stated.empty()) throw Error("generate needs --workload NAME");
  bind_workloads(model.roles, model, settings.options());
  const std::vector<Simulation> simulations =
      simulate_workloads({&role, 1}, model, settings.options());
  if (simulations[0].workload.location.cluster.empty())
    throw Error("generate needs --cluster NAME, to scope the policy to");

  Generated result{to_json(least_policy(simulations))};
  std::vector<std::string_view> features;
  bool any_needed = false;
  for (const Simulation& simulation : simulations) {
    for (const CallResult& call_result : simulation.results) {
      any_needed = any_needed || call_result.need != Need::OptIn;
      if (call_result.need == Need::OptIn && !call_result.call->feature.empty())
        add_unique(features, call_result.call->feature);
      if (call_result.need != Need::OptIn && call_result.target.shape != nullptr)
        remark_on_target(call_result.target, simulation.workload, result.remarks);
    }
  }
  if (!any_needed) throw Error("the workload needs no call, so there is no policy to write");
  std::erase(features, kClusterTagFeature);  // it grants no more, and has its own remark
  if (!features.empty())
    result.remarks.push_back(format_text("optional features left out (add them with --feature): {}",
                                         join_words(features, "and", 20)));
  remark_on_size(*parse_again(result.policy, model), "the policy", result.remarks);
  return result;
}

}  // namespace rolecall
