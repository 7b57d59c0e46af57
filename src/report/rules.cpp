// The output of `rolecall rules`: a table of all rules, and one rule's page as Markdown.

#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "terminal.h"

namespace rolecall {

std::string rule_list() {
  std::vector<std::vector<std::string>> rows = {{"RULE", "CATEGORY", "SEVERITY", "REPORTS"}};
  for (const Rule& rule : all_rules()) {
    rows.push_back({std::string(rule.id), std::string(rule.category),
                    std::string(name_of(rule.severity)), std::string(rule.summary)});
  }
  return joined(aligned(rows), "\n") + "\n";
}

std::string rule_page(const Rule& rule) {
  return format_text("# {} ({}, usually {})\n\n{}\n\n{}\n", rule.id, rule.category,
                     name_of(rule.severity), rule.summary, rule.page);
}

}  // namespace rolecall
