// Runs `rolecall diff`. It exits 1 if the new side gains access, and 2 if the result is unknown.

#include "rolecall/commands/diff.h"

#include <ostream>

#include "commands.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_diff(const Arguments& arguments, const FileSystem& files, const Console& console) {
  const Difference difference = diff({arguments.check.project, arguments.base}, files);
  if (arguments.format == "text") {
    console.out << text_report(difference, arguments.colour);
  } else {
    console.out << (arguments.format == "json" ? json_report(difference)
                                               : markdown_report(difference));
  }
  if (difference.relation() == Relation::Unknown) return kFailed;
  return difference.has_gains() ? kFindings : kClean;
}

}  // namespace rolecall
