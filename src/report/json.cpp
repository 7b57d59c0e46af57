// The JSON output of `check`, `simulate`, `diff` and `why`. The access graph's is in graph.cpp.

#include <set>

#include "json_text.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/symbol.h"

namespace rolecall {
namespace {

void add_place(Json& json, const Location& where) {
  json["path"] = where.path.shown();
  json["line"] = where.begin.line;
  json["column"] = where.begin.column;
  json["end_line"] = where.end.line;
  json["end_column"] = where.end.column;
}

Json finding_json(const Finding& finding) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(16);  // as it grows, an ordered object copies its members
  json["rule"] = finding.rule->id;
  json["severity"] = name_of(finding.severity);
  json["category"] = finding.rule->category;
  json["message"] = finding.message;
  json["help"] = finding.help;
  json["actions"] = finding.actions;
  add_place(json, finding.primary.where);
  if (!finding.sid.empty()) json["sid"] = finding.sid;
  if (!finding.correction.empty()) json["corrected"] = finding.correction;
  if (!finding.effects.empty()) json["effects"] = finding.effects;
  if (!finding.assumptions.empty()) json["assumed"] = finding.assumptions;
  for (const Label& label : finding.related) {
    add_place(json["related"].emplace_back(Json{{"message", label.text}}), label.where);
  }
  return json;
}

Json changes_json(const std::vector<AccessChange>& changes) {
  Json list = Json::array();
  for (const AccessChange& change : changes) {
    list.push_back({{"actions", change.actions},
                    {"terms", display(change.terms)},
                    {"path", change.place.path},
                    {"line", change.place.line}});
  }
  return list;
}

Json holder_json(const HolderChange& holder) {
  Json json = {{"name", display(holder.name)},      {"unit", holder.unit},
               {"workloads", holder.workloads},     {"gained", changes_json(holder.gained)},
               {"lost", changes_json(holder.lost)}, {"breaks", Json::array()},
               {"dangers", Json::array()}};
  for (const Breakage& breakage : holder.breakages)
    json["breaks"].push_back({{"workload", breakage.workload},
                              {"actions", breakage.actions},
                              {"effect", breakage.effect}});
  for (const std::string& danger : holder.dangers) json["dangers"].push_back(display(danger));
  return json;
}

Json request_json(const Request& request) {
  Json context = Json::object();
  for (const Context::Entry& entry : request.context.entries) {
    Json values = Json::array();
    for (const std::string& value : entry.values) values.push_back(display(value));
    if (!values.empty())
      context[display(entry.key)] = entry.is_list || values.size() > 1 ? values : values[0];
  }
  return {{"principal", display(request.principal)},
          {"action", display(request.action)},
          {"resource", display(request.resource)},
          {"resource_account", request.resource_account},
          {"context", context}};
}

}  // namespace

std::string json_report(const Outcome& outcome) {
  Json skipped = Json::array();
  for (const Skipped& file : outcome.skipped)
    skipped.push_back({{"path", file.path.shown()}, {"reason", file.reason}});
  const Json summary = {{"files", outcome.files},     {"policies", outcome.policies},
                        {"roles", outcome.roles},     {"undecided", outcome.undecided},
                        {"ignored", outcome.ignored}, {"baselined", outcome.baselined},
                        {"not_new", outcome.not_new}, {"skipped", skipped},
                        {"errors", outcome.errors}};
  return dump_with_list({{"version", 1}, {"findings", "@items"}, {"summary", summary}},
                        outcome.findings, finding_json);
}

std::string json_report(const std::vector<RollTable>& tables) {
  return dump_with_list(
      {{"version", 1}, {"workloads", "@items"}}, tables, [](const RollTable& table) {
        Json calls = Json::array();
        for (const RollTable::Row& row : table.rows) {
          calls.push_back({{"action", row.action},
                           {"resource", row.resource},
                           {"decision", name_of(row.verdict)},
                           {"ok", !row.wrong},
                           {"decided_at", row.place},
                           {"remark", row.remark}});
        }
        return Json{{"title", table.title}, {"assumed", table.assumptions}, {"calls", calls}};
      });
}

std::string json_report(const Trace& trace) {
  Json steps = Json::array();
  for (const Trace::Step& step : trace.steps)
    steps.push_back({{"at", step.place}, {"result", step.text}});
  return dump({{"decision", name_of(trace.verdict)},
               {"reason", trace.reason},
               {"request", request_json(trace.request)},
               {"statements", steps}}) +
         "\n";
}

std::string json_report(const Difference& difference) {
  Json json = {{"relation", name_of(difference.relation())}};
  if (difference.relation() == Relation::Unknown)
    json["reason"] = display(difference.doubts[0].reason);
  constexpr std::array kDirections = {std::pair("gained", &HolderChange::gained),
                                      std::pair("lost", &HolderChange::lost)};
  for (const auto& [name, changes] : kDirections) {
    json[name] = Json::array();
    std::set<std::string> actions;
    for (const HolderChange& holder : difference.holders) {
      for (const AccessChange& change : holder.*changes) {
        actions.insert_range(change.actions);
        for (const Request& witness : change.witnesses) json[name].push_back(request_json(witness));
      }
    }
    json[format_text("{}_actions", name)] = actions;
  }
  json["holders"] = Json::array();
  for (const HolderChange& holder : difference.holders)
    json["holders"].push_back(holder_json(holder));
  json["not_compared"] = Json::array();
  for (const Doubt& doubt : difference.doubts) {
    json["not_compared"].push_back({{"reason", display(doubt.reason)},
                                    {"path", doubt.place.path},
                                    {"line", doubt.place.line},
                                    {"may_gain", doubt.may_gain},
                                    {"may_lose", doubt.may_lose}});
  }
  return dump(json) + "\n";
}

std::string json_report(const DenialExplanations& explanations) {
  return dump_with_list({{"version", 1}, {"denials", "@items"}, {"dropped", explanations.dropped}},
                        explanations.all, [](const DenialExplanation& explanation) {
                          const Denial& denial = explanation.denial;
                          Json json = {{"action", denial.action},
                                       {"resource", denial.resource},
                                       {"principal", denial.principal},
                                       {"count", denial.count},
                                       {"decision", name_of(explanation.verdict)},
                                       {"reason", explanation.reason},
                                       {"places", Json::array()},
                                       {"remarks", Json::array()}};
                          for (const Label& label : explanation.places)
                            add_place(json["places"].emplace_back(Json{{"message", label.text}}),
                                      label.where);
                          for (const auto& [kind, text] : explanation.remarks)
                            json["remarks"].push_back({{"kind", kind}, {"text", text}});
                          return json;
                        });
}

std::string json_line(const BatchAnswer& answer) {
  std::string id = "null";
  if (answer.id.is_scalar())
    id = answer.id.is_string() ? dump(answer.id.text) : std::string(answer.id.text);
  const std::string error = answer.error.empty() ? "" : ",\"error\":" + dump(answer.error);
  return format_text("{{\"id\":{},\"decision\":\"{}\"{}}}\n", id, name_of(answer.verdict), error);
}

}  // namespace rolecall
