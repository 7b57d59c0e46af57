#include "rolecall/checks/explain.h"
#include "rolecall/commands/simulate.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

RollTable::Row row_of(const Answer& answer, const Roll& roll) {
  const Decision& decision = answer.decision;
  RollTable::Row row{.action = std::string(answer.call->action),
                     .resource = say("{}", answer.request.resource),
                     .verdict = decision.verdict};
  if (decision.denied()) {
    const Explanation told = explain(answer, roll.workload);
    row.place = place_of(told.span);
    row.remark = told.reason;
  } else if (decision.condition != nullptr && decision.verdict == Verdict::Unknown) {
    row.place = place_of(decision.condition->node->key_span());
    row.remark = say("depends on {}", decision.condition->key);
  } else if (decision.statement != nullptr) {
    row.place = place_of(decision.statement->span_for(answer.call->known));
  }
  return row;
}

}  // namespace

std::string place_of(Span span) {
  if (!span) return {};
  const Location where = locate(span);
  return where.path.shown() + ":" + std::to_string(where.begin.line);
}

RollTable tabulate(const Roll& roll) {
  const WorkloadContext& workload = roll.workload;
  RollTable table{.title = std::string(roll.profile().title)};
  if (workload.mode != nullptr) table.title += say(" ({})", workload.mode->name);
  if (!roll.role->address.empty()) table.title += say(" as {}", roll.role->address);
  if (!workload.location.cluster.empty())
    table.title += say(" in the cluster {}", workload.location.cluster);
  if (const Policies& policies = roll.role->layers.identity; !policies.empty()) {
    table.path = policies[0]->node->span.source->path().shown();
  }
  for (const Answer& answer : roll.answers) {
    RollTable::Row& row = table.rows.emplace_back(row_of(answer, roll));
    row.wrong = answer.decision.denied() && answer.need != Need::OptIn;
    if (answer.decision.denied() && !row.wrong) row.remark = "optional; " + row.remark;
    add_unique(table.assumptions, default_assumed(answer, workload));
    for (const std::string& assumption : answer.target.assumptions)
      add_unique(table.assumptions, assumption);
  }
  for (const Answer& answer : roll.trespasses) {
    RollTable::Row& row = table.rows.emplace_back(row_of(answer, roll));
    row.wrong = answer.call->confined > Severity::Note;
    row.remark = "this is another cluster's";
  }
  for (const Answer& answer : roll.forbidden) {
    RollTable::Row& row = table.rows.emplace_back(row_of(answer, roll));
    row.wrong = answer.decision.verdict == Verdict::Allow;
    row.remark = "must be denied";
  }
  std::erase(table.assumptions, "");
  return table;
}

std::vector<RollTable> simulate_roll(const Model& model, const WorkloadOptions& options) {
  std::vector<RollTable> tables;
  for (const Roll& roll : take_rolls(model.roles, model, options)) {
    if (!roll.is_blind()) tables.push_back(tabulate(roll));
  }
  if (tables.empty())
    throw Error("no workload was recognised; name one with --workload, or one call with --action");
  return tables;
}

}  // namespace rolecall
