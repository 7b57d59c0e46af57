#include "rolecall/engine/diff.h"

#include <ostream>

#include "commands.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_diff(const Arguments& arguments, const Console& console) {
  const std::vector<std::string>& names = arguments.check.paths;
  const auto [sides, comparison] =
      compare_files(names[0], names[1],
                    Surroundings(configured_facts({.paths = {names[1]},
                                                   .facts = arguments.check.facts,
                                                   .config = arguments.check.config,
                                                   .no_config = arguments.check.no_config})));
  console.out << (arguments.format == "json" ? json_report(comparison)
                                             : text_report(comparison, arguments.colour));
  if (comparison.relation == Relation::Unknown) return kFailed;
  return comparison.gained.found.empty() ? kClean : kFindings;
}

}  // namespace rolecall
