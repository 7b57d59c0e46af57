// Turns a simulation into a roll call table: the workload's own calls, then those that reach
// another cluster, then those that must be denied.

#include "rolecall/checks/explain.h"
#include "rolecall/commands/simulate.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

RollTable::Row row_of(const CallResult& result, const Simulation& simulation) {
  const Decision& decision = result.decision;
  RollTable::Row row{.action = std::string(result.call->action),
                     .resource = format_text("{}", result.request.resource),
                     .verdict = decision.verdict};
  if (decision.denied()) {
    const Explanation told = explain(result, simulation.workload);
    row.place = place_of(told.span);
    row.remark = told.reason;
  } else if (decision.condition != nullptr && decision.verdict == Verdict::Unknown) {
    row.place = place_of(decision.condition->node->key_span());
    row.remark = format_text("depends on {}", decision.condition->key);
  } else if (decision.statement != nullptr) {
    row.place = place_of(decision.statement->span_for(result.call->known));
  }
  return row;
}

}  // namespace

std::string place_of(Span span) {
  if (!span) return {};
  const Location where = locate(span);
  return where.path.shown() + ":" + std::to_string(where.begin.line);
}

RollTable tabulate(const Simulation& simulation) {
  const WorkloadContext& workload = simulation.workload;
  RollTable table{.title = std::string(simulation.profile().title)};
  if (workload.mode != nullptr) table.title += format_text(" ({})", workload.mode->name);
  if (!simulation.role->address.empty())
    table.title += format_text(" as {}", simulation.role->address);
  if (!workload.location.cluster.empty())
    table.title += format_text(" in the cluster {}", workload.location.cluster);
  if (const Policies& policies = simulation.role->layers.identity; !policies.empty()) {
    table.path = policies[0]->node->span.source->path().shown();
  }
  for (const CallResult& result : simulation.results) {
    RollTable::Row& row = table.rows.emplace_back(row_of(result, simulation));
    row.wrong = result.decision.denied() && result.need != Need::OptIn;
    if (result.decision.denied() && !row.wrong) row.remark = "optional; " + row.remark;
    add_unique(table.assumptions, default_assumed(result, workload));
    for (const std::string& assumption : result.target.assumptions)
      add_unique(table.assumptions, assumption);
  }
  for (const CallResult& result : simulation.cross_cluster) {
    RollTable::Row& row = table.rows.emplace_back(row_of(result, simulation));
    row.wrong = result.call->confined > Severity::Note;
    row.remark = "this resource belongs to another cluster";
  }
  for (const CallResult& result : simulation.forbidden) {
    RollTable::Row& row = table.rows.emplace_back(row_of(result, simulation));
    row.wrong = result.decision.verdict == Verdict::Allow;
    row.remark = "must be denied";
  }
  std::erase(table.assumptions, "");
  return table;
}

std::vector<RollTable> roll_call(const Model& model, const WorkloadOptions& options) {
  std::vector<RollTable> tables;
  for (const Simulation& simulation : simulate_workloads(model.roles, model, options)) {
    if (!simulation.grants_are_hidden()) tables.push_back(tabulate(simulation));
  }
  if (tables.empty())
    throw Error("no workload was recognised; name one with --workload, or one call with --action");
  return tables;
}

}  // namespace rolecall
