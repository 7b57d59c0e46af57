#include <ostream>

#include "commands.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_why(const Arguments& arguments, const FileSystem& files, const Console& console) {
  if (arguments.message.empty() && arguments.log.empty())
    throw Error("why needs --message TEXT or --log FILE");
  const Accounts accounts =
      explain_denials(arguments.check.project, files, arguments.message, arguments.log);
  console.out << (arguments.format == "json" ? json_report(accounts)
                                             : text_report(accounts, arguments.colour));
  const auto is_denied = [](const Account& account) { return Decision{account.verdict}.denied(); };
  return std::ranges::any_of(accounts.all, is_denied) ? kFindings : kClean;
}

}  // namespace rolecall
