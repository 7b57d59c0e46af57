#include "repeats.h"

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// A place in a module that is called many times has as many findings.
constexpr size_t kMostCompared = 64;

bool at_one_place(const Finding& a, const Finding& b) {
  return a.rule == b.rule && a.primary.where.starts_at(b.primary.where);
}

/// Whether `others` say all that `finding` does. Returns the first that says some of it.
Finding* said_by(const Finding& finding, const std::vector<Finding*>& others) {
  std::vector<std::string> untold = finding.actions;
  Finding* first = nullptr;
  for (Finding* other : others) {
    if (other == &finding || other->severity < finding.severity) continue;
    const bool elsewhere = other->unit != finding.unit;
    if (other->message == finding.message || (elsewhere && other->identity == finding.identity))
      return other;
    const auto told = [&](const std::string& action) { return contains(other->actions, action); };
    if (elsewhere && std::erase_if(untold, told) > 0 && first == nullptr) first = other;
  }
  return untold.empty() ? first : nullptr;
}

void add_fix(Finding& finding, Fix fix) {
  const auto same = [&](const Fix& other) { return other.edit == fix.edit; };
  if (std::ranges::none_of(finding.fixes, same)) finding.fixes.push_back(std::move(fix));
}

/// Clears the rule of each that is a repeat.
void mark_repeats(std::span<Finding> alike) {
  std::vector<Finding*> kept;
  const auto drop_if_said = [&](Finding* finding) {
    Finding* twin = said_by(*finding, kept);
    if (twin == nullptr) return false;
    add_statements(twin->grant, std::move(finding->grant));
    for (Fix& fix : finding->fixes) {
      Finding* const* mended = find_first(kept, [&](const Finding* other) {
        return other != finding && !fix.gains.empty() && contains(other->actions, fix.gains[0]);
      });
      add_fix(mended != nullptr ? **mended : *twin, std::move(fix));
    }
    finding->rule = nullptr;
    return true;
  };
  for (Finding& finding : alike) {
    if (kept.size() == kMostCompared) kept.erase(kept.begin());
    if (!drop_if_said(&finding)) kept.push_back(&finding);
  }
  // A later one may be more severe than an earlier, or say more.
  for (size_t i = kept.size(); i-- > 0;) {
    if (drop_if_said(kept[i])) kept.erase(kept.begin() + static_cast<ptrdiff_t>(i));
  }
}

}  // namespace

void drop_repeats(std::vector<Finding>& findings) {
  if (!std::ranges::is_sorted(findings, comes_before))
    std::ranges::stable_sort(findings, comes_before);
  for (auto first = findings.begin(); first != findings.end();) {
    const auto last = std::find_if_not(
        first, findings.end(), [&](const Finding& other) { return at_one_place(*first, other); });
    if (last - first > 1) mark_repeats({first, last});
    first = last;
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.rule == nullptr; });
}

}  // namespace rolecall
