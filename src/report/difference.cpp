// The text and the Markdown of `rolecall diff`: for each role, what it gains and loses, and then
// what could not be compared.

#include "rolecall/catalog/catalog.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "terminal.h"

namespace rolecall {
namespace {

constexpr size_t kMostActionsShown = 40;
/// Limits that keep the Markdown well within a pull request comment's 65,536 characters.
constexpr size_t kMostActionsInMarkdown = 8;
constexpr size_t kMostChangesInMarkdown = 10;
constexpr size_t kLongestMarkdownLine = 400;
constexpr size_t kLargestHolderSections = 40'000;
constexpr size_t kMostDoubtsInMarkdown = 20;

std::string meaning_of(const Difference& difference) {
  switch (difference.relation()) {
    case Relation::Equal: return "the two allow exactly the same requests";
    case Relation::Narrower:
      return difference.has_losses() ? "the new policy allows less, and nothing new"
                                     : "the new policy allows nothing new, and may allow less";
    case Relation::Wider: return "the new policy allows more, and nothing is lost";
    case Relation::Incomparable: return "each allows something that the other does not";
    case Relation::Unknown: break;
  }
  return format_text("{}{} could not be compared",
                     difference.has_gains() ? "access is gained, and " : "",
                     pluralise(difference.doubts.size(), "change"));
}

std::string shown_place(const Place& place) {
  return place.line == 0 ? place.path : format_text("{}:{}", place.path, place.line);
}

std::string title_of(const HolderChange& holder) {
  return format_text(
      "{} in {}{}", holder.name, holder.unit,
      holder.workloads.empty() ? "" : format_text(", which runs {}", join_words(holder.workloads)));
}

std::string words_for(const Breakage& breakage) {
  return format_text("{} can no longer call {}{}{}", breakage.workload,
                     join_words(breakage.actions), breakage.effect.empty() ? "" : ": ",
                     breakage.effect);
}

std::string words_for(const Doubt& doubt) {
  return format_text("{}{}{}{}", shown_place(doubt.place), doubt.place.path.empty() ? "" : ": ",
                     doubt.reason, doubt.may_gain ? "" : " (it can only take access away)");
}

std::string change_lines(const AccessChange& change, bool gained, bool colour) {
  const auto signed_line = [&](const std::string& text) {
    return painted(printable(format_text("{} {}", gained ? '+' : '-', text)), gained ? kRed : kCyan,
                   colour) +
           "\n";
  };
  const std::string here = format_text("{} ({})", change.terms, shown_place(change.place));
  if (change.actions.empty()) return signed_line(here);
  std::string out;
  const size_t shown = std::min(change.actions.size(), kMostActionsShown);
  for (const std::string& action : std::span(change.actions).first(shown)) {
    const catalog::Action* listed = catalog::find_action(action);
    const std::string_view access = listed != nullptr && listed->is_read() ? "read" : "write";
    out += signed_line(
        format_text("{} ({})", action, listed == nullptr ? "not in the action catalog" : access));
  }
  if (shown < change.actions.size())
    out += format_text("  and {} more\n", change.actions.size() - shown);
  out += printable("    was: " + (gained ? change.otherwise : here)) + "\n";
  out += printable("    now: " + (gained ? here : change.otherwise)) + "\n";
  return out + printable("    for example: " + change.example) + "\n";
}

std::string clipped_markdown(const std::string& text) {
  const std::string plain = printable(text);
  size_t end = std::min(plain.size(), kLongestMarkdownLine);
  while (end < plain.size() && is_continuation(plain[end])) --end;
  return as_markdown_text(plain.substr(0, end)) + (end < plain.size() ? "..." : "");
}

std::string markdown_line(std::string_view label, const std::string& text) {
  return format_text("- {}{}\n", label, clipped_markdown(text));
}

std::string markdown_changes(const std::vector<AccessChange>& changes, std::string_view label) {
  std::string out;
  const size_t shown = std::min(changes.size(), kMostChangesInMarkdown);
  for (const AccessChange& change : std::span(changes).first(shown)) {
    out += markdown_line(
        label, format_text("{}{}{} ({})", join_words(change.actions, "and", kMostActionsInMarkdown),
                           change.actions.empty() ? "it " : ", ", change.terms,
                           shown_place(change.place)));
  }
  if (shown < changes.size())
    out += markdown_line(label, format_text("{} more", changes.size() - shown));
  return out;
}

std::string markdown_section(const HolderChange& holder) {
  std::string out = format_text("\n### {}\n\n", clipped_markdown(title_of(holder)));
  for (const std::string& danger : holder.dangers) out += markdown_line("**Dangerous:** ", danger);
  for (const Breakage& breakage : holder.breakages)
    out += markdown_line("**Breaks:** ", words_for(breakage));
  return out + markdown_changes(holder.gained, "Gains: ") +
         markdown_changes(holder.lost, "Loses: ");
}

}  // namespace

std::string text_report(const Difference& difference, bool colour) {
  std::string out =
      painted(format_text("{}: {}", name_of(difference.relation()), meaning_of(difference)), kBold,
              colour) +
      "\n";
  for (const HolderChange& holder : difference.holders) {
    out += "\n" + painted(printable(title_of(holder)), kBold, colour) + "\n";
    for (const std::string& danger : holder.dangers)
      out += format_text("{} {}\n", painted("dangerous:", kRed, colour), printable(danger));
    for (const Breakage& breakage : holder.breakages)
      out += format_text("{} {}\n", painted("breaks:", kYellow, colour),
                         printable(words_for(breakage)));
    for (const AccessChange& change : holder.gained) out += change_lines(change, true, colour);
    for (const AccessChange& change : holder.lost) out += change_lines(change, false, colour);
  }
  if (!difference.doubts.empty()) out += "\n" + painted("Not compared", kBold, colour) + "\n";
  for (const Doubt& doubt : difference.doubts) out += printable("? " + words_for(doubt)) + "\n";
  return out;
}

std::string markdown_report(const Difference& difference) {
  std::string out = format_text("## Access changes\n\n**{}**: {}.\n",
                                name_of(difference.relation()), meaning_of(difference));
  // If some must be left out, let it be those that matter least.
  std::vector<const HolderChange*> holders;
  holders.reserve(difference.holders.size());
  for (const HolderChange& holder : difference.holders) holders.push_back(&holder);
  std::ranges::stable_sort(holders, {}, [](const HolderChange* holder) {
    return std::tuple(holder->dangers.empty(), holder->breakages.empty(), holder->gained.empty());
  });
  size_t shown = 0;
  for (; shown < holders.size() && out.size() < kLargestHolderSections; ++shown)
    out += markdown_section(*holders[shown]);
  if (shown < holders.size())
    out += format_text("\n{} more change too; `rolecall diff` lists them all.\n",
                       holders.size() - shown);
  if (!difference.doubts.empty()) out += "\n### Not compared\n\n";
  shown = std::min(difference.doubts.size(), kMostDoubtsInMarkdown);
  for (const Doubt& doubt : std::span(difference.doubts).first(shown))
    out += markdown_line("", words_for(doubt));
  if (shown < difference.doubts.size())
    out += format_text("- and {} more\n", difference.doubts.size() - shown);
  return out;
}

}  // namespace rolecall
