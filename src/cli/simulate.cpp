#include <algorithm>

#include "commands.h"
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

int run_simulate(const Arguments& arguments, const Console& console) {
  if (!arguments.batch.empty()) return run_batch(arguments.batch, console);
  if (arguments.check.paths.empty()) throw Error("simulate needs a policy, or --batch FILE");
  const Surroundings surroundings(configured_facts(arguments.check));
  const Estate estate = load_role(arguments.check.paths, surroundings);
  const bool json = arguments.format == "json";

  if (!arguments.question.action.empty()) {
    const Trace trace = simulate_request(estate, arguments.question, surroundings.options());
    console.out << (json ? json_report(trace) : text_report(trace));
    return trace.verdict == Verdict::Allow ? kClean : kFindings;
  }
  const std::vector<RollTable> tables = simulate_roll(estate, surroundings.options());
  console.out << (json ? json_report(tables) : text_report(tables, arguments.colour));
  const auto fails = [](const RollTable& table) {
    return std::ranges::any_of(table.rows, &RollTable::Row::wrong);
  };
  return std::ranges::any_of(tables, fails) ? kFindings : kClean;
}

}  // namespace rolecall
