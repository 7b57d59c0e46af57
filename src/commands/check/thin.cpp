// Decides which unit's copy of a finding is reported. Many arrive more than once: a loose role is
// loaded once for each of its files, and a module is checked both alone and through its callers.

#include "thin.h"

#include <set>
#include <utility>

#include "rolecall/text/strings.h"

namespace rolecall {
namespace {

/// How many findings at one place are compared with each other. A module that is called many times
/// can have one there for each call.
constexpr size_t kMostCompared = 64;

/// Whether the finding points into a file that the unit was loaded for.
bool is_asked_for(const Finding& finding, const UnitSpec& spec, bool declared) {
  if (declared && !spec.on_behalf) return true;
  const auto here = [&](const Label& label) {
    const Path& path = label.where.path;
    // What is wrong in a managed policy is shown where the configuration attaches it.
    const bool attached = spec.role != nullptr && !spec.role->managed.empty() &&
                          path == spec.role->managed[0].span.source->path();
    return spec.on_behalf ? contains(spec.files, path) : attached || path == spec.path;
  };
  return here(finding.primary) || std::ranges::any_of(finding.related, here);
}

/// Whether the unit may offer a fix in this file. A called module is fixed only when it is checked
/// itself, as other callers may pass it other values.
bool may_fix(const UnitSpec& spec, const Path& path) {
  if (!spec.is_module) return path == spec.path;
  if (spec.named) return contains(spec.files, path);
  return is_terraform_code(path.name()) ? path.folder_key() == spec.path.folder_key()
                                        : path.key().starts_with(spec.path.folder_key());
}

/// The files of the modules and nested stacks that other units of this run call.
std::set<Path> called_files(std::span<const UnitSpec> units, std::span<const UnitResult> results) {
  std::set<Path> called;
  for (size_t index = 0; index < units.size(); ++index) {
    for (const auto& [path, file] : results[index].checked_files) {
      if (results[index].declared && !units[index].on_behalf && !file.is_own) called.insert(path);
    }
  }
  return called;
}

/// Whether to drop a finding about a whole cluster that came from checking a module alone, when
/// this run also checks it through a caller. Only the caller shows the full deployment.
bool is_left_to_callers(const Finding& finding, const UnitResult& result,
                        const std::set<Path>& called) {
  const Path& path = finding.primary.where.path;
  if (!finding.of_deployment || !called.contains(path)) return false;
  const auto file = result.checked_files.find(path);
  return file != result.checked_files.end() && file->second.is_own;
}

bool at_one_place(const Finding& a, const Finding& b) {
  return a.rule == b.rule && a.primary.where.starts_at(b.primary.where);
}

/// If `others` together report everything that `finding` does, returns the one to merge it into.
/// Otherwise returns null.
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

/// Marks the duplicates among findings of one rule at one place, by setting their `rule` to null.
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
  // Second pass: a later finding may cover an earlier one, by being more severe or saying more.
  for (size_t i = kept.size(); i-- > 0;) {
    if (drop_if_said(kept[i])) kept.erase(kept.begin() + static_cast<ptrdiff_t>(i));
  }
}

/// Sorts the findings and removes duplicates. The most severe copy stays, and takes the others'
/// fixes.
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

}  // namespace

std::vector<Finding> thin_findings(std::span<const UnitSpec> units, std::span<UnitResult> results) {
  const std::set<Path> called = called_files(units, results);
  size_t count = 0;
  for (const UnitResult& result : results) count += result.findings.size();
  std::vector<Finding> kept;
  kept.reserve(count);
  for (size_t index = 0; index < units.size(); ++index) {
    const UnitSpec& spec = units[index];
    UnitResult& result = results[index];
    for (Finding& finding : std::exchange(result.findings, {})) {
      if (!is_asked_for(finding, spec, result.declared) ||
          is_left_to_callers(finding, result, called))
        continue;
      std::erase_if(finding.fixes, [&](const Fix& fix) { return !may_fix(spec, fix.where.path); });
      finding.unit = index;
      kept.push_back(std::move(finding));
    }
  }
  drop_repeats(kept);
  return kept;
}

}  // namespace rolecall
