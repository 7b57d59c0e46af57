// Runs `rolecall why`. It exits 1 if the files deny any of the calls, which means a cause was
// found.

#include <ostream>

#include "commands.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_why(const Arguments& arguments, const FileSystem& files, const Console& console) {
  if (arguments.message.empty() && arguments.log.empty())
    throw Error("why needs --message TEXT or --log FILE");
  const DenialExplanations explanations =
      explain_denials(arguments.check.project, files, arguments.message, arguments.log);
  console.out << (arguments.format == "json" ? json_report(explanations)
                                             : text_report(explanations, arguments.colour));
  const auto is_denied = [](const DenialExplanation& explanation) {
    return Decision{explanation.verdict}.denied();
  };
  return std::ranges::any_of(explanations.all, is_denied) ? kFindings : kClean;
}

}  // namespace rolecall
