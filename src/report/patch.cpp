// The patch that `check --diff` prints.

#include "rolecall/text/patch.h"

#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"

namespace rolecall {

std::string patch_report(const FixedFile& file, bool for_terminal) {
  if (file.exposure >= Fix::Exposure::SameLines) return {};
  // If nearby lines hold values from outside the policy, show one line of context: the least that
  // `git apply` accepts.
  const std::string hunks =
      unified_hunks(file.before, file.after, file.exposure == Fix::Exposure::None ? 3 : 1);
  const auto is_secret = [&](std::string_view line) {
    return trim(line).size() > 1 && file.secret_lines.contains(std::string(trim(line.substr(1))));
  };
  if (std::ranges::any_of(split(hunks, '\n'), is_secret)) return {};
  const std::string path =
      printable(file.path.shown().substr(file.path.shown().starts_with('/') ? 1 : 0));
  return format_text("--- a/{0}\n+++ b/{0}\n", path) +
         (for_terminal ? printable_lines(hunks) : hunks);
}

}  // namespace rolecall
