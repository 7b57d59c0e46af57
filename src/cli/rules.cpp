// Runs `rolecall rules`: prints the table of all rules, or one rule's page.

#include <ostream>

#include "commands.h"
#include "rolecall/report/report.h"

namespace rolecall {

int run_rules(const Arguments& arguments, const FileSystem& /*files*/, const Console& console) {
  console.out << (arguments.rule.empty() ? rule_list() : rule_page(rule_named(arguments.rule)));
  return kClean;
}

}  // namespace rolecall
