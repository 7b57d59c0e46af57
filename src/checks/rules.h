#pragma once

// Each file in this folder holds one rule or a close family. rules/checks/ has their pages.

#include <deque>

#include "rolecall/checks/checks.h"
#include "rolecall/text/say.h"
#include "rolecall/text/strings.h"

namespace rolecall {

class Findings {
 public:
  /// The reference stays valid.
  Finding& add(std::string_view rule, Span span, std::string message) {
    return all_.emplace_back(rule, span, std::move(message));
  }
  std::deque<Finding>& all() { return all_; }

 private:
  std::deque<Finding> all_;
};

// On each policy.
void check_grammar(const Document& document, const Analysis& analysis, Findings& findings);
void check_actions(const Document& document, const Analysis& analysis, Findings& findings);
void check_dead_grants(const Document& document, const Analysis& analysis, Findings& findings);
void check_mixed(const Document& document, const Analysis& analysis, Findings& findings);

// On each workload of each role.
void check_denials(const Roll& roll, const Analysis& analysis, Findings& findings);
void check_missing_calls(const Roll& roll, const Analysis& analysis, Findings& findings);
void check_undecided(const Roll& roll, const Analysis& analysis, Findings& findings);
void check_reach(const Roll& roll, const Analysis& analysis, Findings& findings);
void check_unneeded_writes(const Roll& roll, const Analysis& analysis, Findings& findings);

/// Whether the answer is best told as "not granted" and not as a fault in some statement.
bool counts_as_missing(const Answer& answer, const Roll& roll);

}  // namespace rolecall
