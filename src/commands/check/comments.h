#pragma once

// `# rolecall: ignore[rule, rule] reason`

#include "rolecall/finding/finding.h"

namespace rolecall {

/// After code, a comment covers its own line; alone, the next line of code. If that line opens a
/// block, it covers the block.
struct InlineIgnore {
  const Rule* rule = nullptr;
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  Finding if_unused;
  bool used = false;
};

/// Throws `Error` for a rule that does not exist.
std::vector<InlineIgnore> inline_ignores(const Source& source);

}  // namespace rolecall
