// Text that shows a change: the access that `rolecall diff` found gained and lost, and the patch
// that `check --diff` prints.

#include <map>

#include "rolecall/catalog/catalog.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/patch.h"
#include "rolecall/text/strings.h"
#include "terminal.h"

namespace rolecall {
namespace {

constexpr size_t kMostActionsShown = 40;

std::string terms_of(const Statement& statement) {
  const auto texts = [](const auto& items, const auto& operand) {
    std::vector<std::string_view> all;
    all.reserve(items.size());
    for (const auto& item : items) all.push_back(std::invoke(operand, item).node->text);
    return join_words(all, "or", 3);
  };
  std::vector<std::string> terms;
  if (statement.principals.node != nullptr) {
    terms.push_back(format_text("for {}{}", statement.principals.negated ? "all but " : "",
                                texts(statement.principals.items, &Principal::id)));
  }
  if (statement.resources.node != nullptr) {
    const std::string resources = statement.on_every_resource()
                                      ? "every resource"
                                      : texts(statement.resources.items, std::identity());
    terms.push_back(
        format_text("on {}{}", statement.resources.negated ? "all but " : "", resources));
  }
  for (const Condition& condition : statement.conditions) {
    terms.push_back(format_text(
        "{} {} {} {}", &condition == statement.conditions.data() ? "when" : "and",
        condition.node->key, condition.block->key, texts(condition.values, std::identity())));
  }
  if (statement.conditions.empty()) terms.emplace_back("with no condition");
  return joined(terms, " ");
}

std::string example_of(const Request& request, const Statement& statement) {
  std::string text = format_text("{} on {}", request.action, request.resource);
  if (statement.principals.node != nullptr) text += format_text(" by {}", request.principal);
  std::vector<std::string> keys;
  for (const Context::Entry& entry : request.context.entries) {
    if (!entry.values.empty())
      keys.push_back(format_text("{} = \"{}\"", entry.key, joined(entry.values, "\", \"")));
  }
  return text + (keys.empty() ? " with no condition key" : " with " + join_words(keys));
}

std::string action_lines(Gain& group, bool gained, bool colour) {
  std::string out;
  std::ranges::sort(group.actions);
  const size_t shown = std::min(group.actions.size(), kMostActionsShown);
  for (const std::string& action : std::span(group.actions).first(shown)) {
    const catalog::Action* listed = catalog::find_action(action);
    const std::string_view access = listed != nullptr && listed->is_read() ? "read" : "write";
    out += painted(printable(format_text("{} {} ({})", gained ? '+' : '-', action,
                                         listed == nullptr ? "not in the action catalog" : access)),
                   gained ? kRed : kCyan, colour) +
           "\n";
  }
  if (shown < group.actions.size())
    out += format_text("  and {} more\n", group.actions.size() - shown);
  return out;
}

std::string describe_gains(const Gains& gains, bool gained, bool colour) {
  std::vector<Gain> groups;
  std::map<std::tuple<const Statement*, const Statement*, bool>, size_t> known;
  for (const Gain& gain : gains.found) {
    const auto [entry, is_new] =
        known.try_emplace({gain.statement, gain.lifted, gain.outright}, groups.size());
    if (is_new) {
      groups.push_back(gain);
    } else {
      std::ranges::copy(gain.actions, std::back_inserter(groups[entry->second].actions));
    }
  }
  std::string out = groups.empty()
                        ? ""
                        : format_text("\n{}\n", painted(gained ? "Gained" : "Lost", kBold, colour));
  for (Gain& group : groups) {
    out += action_lines(group, gained, colour);
    std::string other =
        group.outright ? "not granted at all" : "granted only on other resources or conditions";
    if (group.lifted != nullptr) other = "denied by " + place_of(group.lifted->node->span);
    const std::string here = format_text("allowed {} ({})", terms_of(*group.statement),
                                         place_of(group.statement->node->span));
    out += printable("    was: " + (gained ? other : here)) + "\n";
    out += printable("    now: " + (gained ? here : other)) + "\n";
    out += printable("    for example: " + example_of(group.witnesses[0], *group.statement)) + "\n";
  }
  return out;
}

}  // namespace

std::string text_report(const Comparison& comparison, bool colour) {
  constexpr std::array kMeanings = {"the two allow exactly the same requests",
                                    "the new policy allows less, and nothing new",
                                    "the new policy allows more, and nothing is lost",
                                    "each allows something that the other does not", ""};
  const std::string heading = format_text(
      "{}: {}{}", name_of(comparison.relation), kMeanings[static_cast<size_t>(comparison.relation)],
      comparison.relation == Relation::Unknown ? comparison.doubt() : "");
  return painted(printable(heading), kBold, colour) + "\n" +
         describe_gains(comparison.gained, true, colour) +
         describe_gains(comparison.lost, false, colour);
}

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
