// Runs `rolecall simulate` in the form that the flags select: a batch, one traced request, or a
// roll call.

#include <algorithm>

#include "commands.h"
#include "rolecall/project/loader.h"
#include "rolecall/report/report.h"

namespace rolecall {
namespace {

int run_batch(const std::string& path, const Console& console) {
  int status = kClean;
  simulate_batch(path, [&](const BatchAnswer& answer) {
    console.out << json_line(answer);
    if (answer.error.empty()) return;
    console.err << "rolecall: " << printable(answer.error) << '\n';
    status = kFailed;
  });
  return status;
}

}  // namespace

int run_simulate(const Arguments& arguments, const FileSystem& files, const Console& console) {
  if (!arguments.batch.empty()) return run_batch(arguments.batch, console);
  if (arguments.check.project.paths.empty())
    throw Error("simulate needs a policy, or --batch FILE");
  Project project(arguments.check.project, files);
  const UnitSpec spec = discover(project, files, project.inputs(), Grouping::OneRole).units.at(0);
  const Unit unit = Loader(project, files).load(spec);
  unit.require_sound();
  const bool json = arguments.format == "json";

  if (!arguments.question.action.empty()) {
    const Trace trace = simulate_request(unit.model, arguments.question, spec.settings->options());
    console.out << (json ? json_report(trace) : text_report(trace));
    return trace.verdict == Verdict::Allow ? kClean : kFindings;
  }
  const std::vector<RollTable> tables = roll_call(unit.model, spec.settings->options());
  console.out << (json ? json_report(tables) : text_report(tables, arguments.colour));
  const auto fails = [](const RollTable& table) {
    return std::ranges::any_of(table.rows, &RollTable::Row::wrong);
  };
  return std::ranges::any_of(tables, fails) ? kFindings : kClean;
}

}  // namespace rolecall
