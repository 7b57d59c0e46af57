// Runs `rolecall diff`. It exits 1 if the new side gains access, and 2 if the result is unknown.

#include "rolecall/commands/diff.h"

#include <ostream>

#include "commands.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_diff(const Arguments& arguments, const FileSystem& files, const Console& console) {
  const Difference difference = compare_files(arguments.check.project, files);
  const Comparison& comparison = difference.comparison;
  console.out << (arguments.format == "json" ? json_report(comparison)
                                             : text_report(comparison, arguments.colour));
  if (comparison.relation == Relation::Unknown) return kFailed;
  return comparison.gained.found.empty() ? kClean : kFindings;
}

}  // namespace rolecall
