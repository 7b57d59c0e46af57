// Finds the comments that suppress findings: `# rolecall: ignore[rule, rule] reason`.

#pragma once

#include "rolecall/finding/finding.h"

namespace rolecall {

/// One rule of an ignore comment, and the lines that it covers. A comment after code covers that
/// line; one on its own line covers the next line of code. If that line opens a block, the comment
/// covers the whole block.
struct InlineIgnore {
  const Rule* rule = nullptr;
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  Finding if_unused;  // reported if the comment suppresses nothing
  bool used = false;
};

/// The ignores in a file. Throws `Error` if one is malformed or names an unknown rule.
std::vector<InlineIgnore> inline_ignores(const Source& source);

}  // namespace rolecall
