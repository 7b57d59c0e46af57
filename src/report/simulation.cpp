// The text output of `rolecall simulate`: roll call tables, and the trace of one request.

#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "terminal.h"

namespace rolecall {

std::string text_report(const std::vector<RollTable>& tables, bool colour) {
  std::string out;
  for (const RollTable& table : tables) {
    if (!out.empty()) out += '\n';
    out += painted(printable("Roll call for " + table.title), kBold, colour) + "\n";
    for (const std::string& assumption : table.assumptions)
      out += printable("assumed: " + assumption) + "\n";
    std::vector<std::vector<std::string>> rows = {{"CALL", "VERDICT", "DECIDED AT", "RESOURCE"}};
    for (const RollTable::Row& row : table.rows) {
      rows.push_back({row.action, std::string(name_of(row.verdict)),
                      row.place.empty() ? "-" : row.place, row.resource});
    }
    const std::vector<std::string> lines = aligned(rows);
    out += "\n" + painted(lines[0], kBold, colour) + "\n";
    for (size_t i = 0; i < table.rows.size(); ++i) {
      const RollTable::Row& row = table.rows[i];
      out += painted(lines[i + 1], kRed, colour && row.wrong) + "\n";
      if (!row.remark.empty()) out += printable("  = " + row.remark) + "\n";
    }
  }
  return out;
}

std::string text_report(const Trace& trace) {
  const Request& request = trace.request;
  std::string out = printable(format_text("{}: {} on {}", name_of(trace.verdict), request.action,
                                          request.resource)) +
                    "\n";
  out += printable("  = " + trace.reason) + "\n\nContext\n";
  for (const Context::Entry& entry : request.context.entries) {
    if (!entry.values.empty())
      out += printable(format_text("  {} = {}", entry.key, joined(entry.values, ", "))) + "\n";
  }
  out += trace.steps.empty() ? "\nNo statement names the action.\n"
                             : "\nStatements that name the action\n";
  for (const Trace::Step& step : trace.steps)
    out += printable(format_text("  {}: {}", step.place, step.text)) + "\n";
  return out;
}

}  // namespace rolecall
