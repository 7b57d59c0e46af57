// Tries a cheap comparison of the statements' text first. If that is not enough, it parses both
// grants as policies and searches for a request that only the new one allows.

#include "grant.h"

#include <set>

#include "rolecall/eval/compare.h"
#include "rolecall/syntax/parse.h"
#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// A grant's statements as JSON: either those with a Principal, or those without.
struct Statements {
  std::set<std::string> allows;
  std::set<std::string> denies;

  Statements(const std::vector<EditableValue>& grant, bool with_principal) {
    for (const EditableValue& statement : grant) {
      const auto is_principal = [](const EditableValue& member) {
        return member.key.ends_with("Principal");
      };
      const auto denying = [](const EditableValue& member) {
        return member.key == "Effect" && member.text == "Deny";
      };
      if (std::ranges::any_of(statement.items, is_principal) == with_principal)
        (std::ranges::any_of(statement.items, denying) ? denies : allows)
            .insert(to_json(statement));
    }
  }

  std::string as_list() const {
    return "[" + joined(allows, ",") + (denies.empty() ? "" : ",") + joined(denies, ",") + "]";
  }
};

bool allow_no_more(const Statements& now, const Statements& old) {
  if (now.allows.empty() || (std::ranges::includes(old.allows, now.allows) &&
                             std::ranges::includes(now.denies, old.denies)))
    return true;
  if (old.allows.empty()) return false;
  const Source old_text("baseline", old.as_list());
  const Source new_text("finding", now.as_list());
  const Policy before = read_policy(keep(parse_json(old_text), old_text));
  const Policy after = read_policy(keep(parse_json(new_text), new_text));
  if (before.partial || after.partial) return false;
  const Gains gains = find_gains({&before}, {&after});
  return gains.found.empty() && gains.doubt.empty();
}

}  // namespace

bool is_no_wider(const std::vector<EditableValue>& grant,
                 const std::vector<EditableValue>& recorded) {
  // A path through several roles mixes trust and identity statements. Compare each kind separately.
  return allow_no_more({grant, true}, {recorded, true}) &&
         allow_no_more({grant, false}, {recorded, false});
}

}  // namespace rolecall
